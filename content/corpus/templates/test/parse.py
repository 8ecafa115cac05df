def read_VALUES(entries):
    """`entries` is a list of strings, oldest first. Blank ones are skipped, and each of the others
    gives one VALUE: its integer if it is all digits apart from surrounding spaces, or else 0."""
    texts = [entry.strip() for entry in entries]
    return [int(text) if text.isdigit() else 0 for text in texts if text]


def leading_VALUES(line):
    """`line` is a string of comma-separated fields, oldest first, each an integer VALUE, possibly
    with spaces around it. Blank fields are skipped, and any other field that is not a number ends
    the VALUES."""
    VALUES = []
    for field in line.split(","):
        digits = field.strip()
        if digits.isdigit():
            VALUES.append(int(digits))
        elif digits:
            break
    return VALUES
