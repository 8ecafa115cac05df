"""Resolve an HTTP range list such as "0-4,10-,-3" for a file of `size` bytes (positive). "a-b" is
inclusive and is cut at the file's end, "a-" runs to the end, and "-n" is the last n bytes (or the
whole file if shorter). Ranges that select nothing are dropped. Return inclusive (first, last)
tuples in order, with overlapping or adjacent ones merged. The text is always well formed.
"""


def resolve(spec, size):
    first, last = spec.split("-")
    if not first:
        return max(size - int(last), 0), size - 1
    if not last:
        return int(first), size - 1
    return int(first), min(int(last), size - 1)


def coalesce(ranges):
    joined = []
    for first, last in sorted(ranges):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(joined[-1][1], last))
        else:
            joined.append((first, last))
    return joined


def byte_ranges(header, size):
    resolved = [resolve(spec, size) for spec in header.split(",")]
    return coalesce([(first, last) for first, last in resolved if first <= last])


if __name__ == "__main__":
    byte_ranges("0-4", 100)
    byte_ranges("90-,0-9", 100)
    byte_ranges("-3", 10)
    byte_ranges("-30", 10)
    byte_ranges("-0", 10)
    byte_ranges("5-99", 10)
    byte_ranges("10-", 10)
    byte_ranges("9-9", 10)
    byte_ranges("6-2", 10)
    byte_ranges("0-2,3-5", 10)
    byte_ranges("0-2,4-5", 10)
    byte_ranges("0-8,2-3", 10)
    byte_ranges("0-0,3-5,5-7", 10)
