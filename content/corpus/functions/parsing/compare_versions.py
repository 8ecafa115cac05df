"""Compare two versions made of dot-separated non-negative integers, part by part and numerically,
with missing parts counting as 0. Return -1 if `left` is older, 1 if it is newer, 0 if they are
equal, and None if either is malformed.
"""


def parse_version(text):
    parts = text.split(".")
    if not all(part.isdigit() for part in parts):
        return None
    return [int(part) for part in parts]


def pad(numbers, length):
    return numbers + [0] * (length - len(numbers))


def compare_versions(left, right):
    left_parts = parse_version(left)
    right_parts = parse_version(right)
    if left_parts is None or right_parts is None:
        return None
    length = max(len(left_parts), len(right_parts))
    left_padded = pad(left_parts, length)
    right_padded = pad(right_parts, length)
    if left_padded == right_padded:
        return 0
    return -1 if left_padded < right_padded else 1


if __name__ == "__main__":
    compare_versions("1.2.3", "1.2.4")
    compare_versions("2.0", "1.9")
    compare_versions("1.4", "1.4")
    compare_versions("1.10", "1.9")
    compare_versions("1.0", "1")
    compare_versions("1", "1.0.0")
    compare_versions("1", "1.0.1")
    compare_versions("1.0.1", "1")
    compare_versions("1.x", "1.0")
    compare_versions("1.0", "")
    compare_versions("1..2", "1.2")
    compare_versions("01.2", "1.2")
