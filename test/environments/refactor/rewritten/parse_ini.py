BOOLEANS = {"true": True, "false": False}


def parse_ini(lines):
    sections = {}
    current_section = None
    for raw_line in lines:
        line, _, _comment = raw_line.partition(";")
        line = line.strip()
        if line.startswith("[") and line.endswith("]"):
            current_section = sections.setdefault(line[1:-1], {})
        elif current_section is not None and "=" in line:
            key, raw_value = map(str.strip, line.split("=", 1))
            current_section[key] = (
                int(raw_value) if raw_value.isdigit() else BOOLEANS.get(raw_value, raw_value)
            )
    return sections
