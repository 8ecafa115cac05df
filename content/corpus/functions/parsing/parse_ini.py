"""Parse INI `lines` into a dict of sections, each a dict. Everything from a ";" on is a comment,
and lines, keys and values are stripped of surrounding spaces. "[name]" opens a section, or reopens
it; "key=value" is split at its first "=", and the last setting wins. Values "true" and "false"
become booleans, all-digit values integers, and the rest stay strings. Other lines, and settings
before the first section, are ignored.
"""


def strip_comment(line):
    return line.split(";")[0].strip()


def convert(value):
    if value in ("true", "false"):
        return value == "true"
    return int(value) if value.isdigit() else value


def parse_ini(lines):
    sections = {}
    section = None
    for raw_line in lines:
        line = strip_comment(raw_line)
        if line.startswith("[") and line.endswith("]"):
            section = sections.setdefault(line[1:-1], {})
        elif section is not None and "=" in line:
            key, value = line.split("=", 1)
            section[key.strip()] = convert(value.strip())
    return sections


if __name__ == "__main__":
    parse_ini(["[db]", "port=5432"])
    parse_ini(["[a]", "on = true", "off=false"])
    parse_ini([])
    parse_ini(["x=1", "[a]"])
    parse_ini(["[a]", "x=1 ; note"])
    parse_ini(["[a]", "; x=1", "junk"])
    parse_ini(["[a]", "x=1", "[b]", "x=2", "[a]", "y=3"])
    parse_ini(["[a]", "x=1", "x=-2"])
    parse_ini([" [a] ", "q=b=c"])
    parse_ini(["[a", "x=1"])
    parse_ini(["[a]", "x=[1]", "y="])
    parse_ini(["[a]", "x=True"])
