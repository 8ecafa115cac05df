"""Return a dict of the KEY=value settings in `lines`. A line is split at its first "=", and the key
and value are stripped of surrounding spaces. Lines with no "=", with an empty key, or whose key
starts with "#" are ignored. A value of two or more characters that starts and ends with a single
quote loses those two quotes. The last setting of a key wins.
"""


def parse_env(lines):
    settings = {}
    for line in lines:
        raw_key, separator, raw_value = line.partition("=")
        key = raw_key.strip()
        if not separator or not key or key.startswith("#"):
            continue
        value = raw_value.strip()
        if len(value) >= 2 and value[0] == "'" and value[-1] == "'":
            value = value[1:-1]
        settings[key] = value
    return settings


if __name__ == "__main__":
    parse_env(["A=1", "B=two"])
    parse_env(["# A=1", "B=2"])
    parse_env([])
    parse_env([" A = 1 "])
    parse_env(["A=1", "A=2"])
    parse_env(["URL=a=b"])
    parse_env(["plain", "A="])
    parse_env(["=1", "B=2"])
    parse_env(["A='x y'"])
    parse_env(["A=''"])
    parse_env(["A='"])
    parse_env(["A='x", "B=x'"])
    parse_env(["  #A=1", "B#=2"])
