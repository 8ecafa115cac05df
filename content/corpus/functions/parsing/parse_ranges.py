"""Expand a page list such as "1-3,7" into a sorted list of distinct integers. Each comma-separated
part is a number or an inclusive range "low-high", and spaces around a part are ignored. Return None
if any part is empty or malformed, or has its low above its high.
"""


def parse_ranges(text):
    pages = set()
    for part in text.split(","):
        bounds = part.strip().split("-")
        if len(bounds) > 2 or not all(bound.isdigit() for bound in bounds):
            return None
        low = int(bounds[0])
        high = int(bounds[-1])
        if low > high:
            return None
        pages.update(range(low, high + 1))
    return sorted(pages)


if __name__ == "__main__":
    parse_ranges("1-3,7")
    parse_ranges("5")
    parse_ranges("9, 2")
    parse_ranges("1-3,2-4")
    parse_ranges("4-4")
    parse_ranges("5-4")
    parse_ranges("")
    parse_ranges("1,,2")
    parse_ranges("1-2-3")
    parse_ranges("a-3")
    parse_ranges("3-")
    parse_ranges(" 8-10 ,0")
    parse_ranges("16,1")
    parse_ranges("1,")
