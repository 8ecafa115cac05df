def parse_VALUES(entries):
    """`entries` is a list of strings, oldest first. Each one that is all digits, apart from
    surrounding spaces, is an integer VALUE, and the others are skipped."""
    return [int(entry) for entry in entries if entry.strip().isdigit()]


def fill_VALUES(entries):
    """`entries` is a list of strings, oldest first, each giving one VALUE: its integer if it is all
    digits apart from surrounding spaces, or else the VALUE before it (0 at the start)."""
    VALUES = []
    carried = 0
    for entry in entries:
        if entry.strip().isdigit():
            carried = int(entry)
        VALUES.append(carried)
    return VALUES


def split_VALUES(line):
    """`line` is a string of comma-separated fields, oldest first. Each field that is all digits,
    apart from surrounding spaces, is an integer VALUE, and the others are skipped."""
    fields = [field.strip() for field in line.split(",")]
    return [int(field) for field in fields if field.isdigit()]
