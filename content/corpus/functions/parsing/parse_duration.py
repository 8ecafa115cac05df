"""Return the seconds in a duration such as "1h30m": one or more whole numbers, each followed by a
unit, d, h, m or s. Units may repeat and come in any order. Return None for any other text, the
empty string included.
"""


def parse_duration(text):
    unit_seconds = {"d": 86400, "h": 3600, "m": 60, "s": 1}
    total = 0
    digits = ""
    for char in text:
        if char.isdigit():
            digits += char
        elif char in unit_seconds and digits:
            total += int(digits) * unit_seconds[char]
            digits = ""
        else:
            return None
    if digits or not text:
        return None
    return total


if __name__ == "__main__":
    parse_duration("1h30m")
    parse_duration("45s")
    parse_duration("2d")
    parse_duration("5s1m")
    parse_duration("1m1m")
    parse_duration("0s")
    parse_duration("")
    parse_duration("90")
    parse_duration("1h5")
    parse_duration("h")
    parse_duration("3x")
    parse_duration("1h 5m")
    parse_duration("1hm")
    parse_duration("120m")
