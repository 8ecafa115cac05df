"""Merge the (start, end) intervals that overlap or touch, and return the result as a list of tuples
ordered by start. The input may be in any order and is left unchanged.
"""


def merge_intervals(intervals):
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            last_start, last_end = merged.pop()
            merged.append((last_start, max(last_end, end)))
        else:
            merged.append((start, end))
    return merged


if __name__ == "__main__":
    merge_intervals([(1, 3), (2, 6)])
    merge_intervals([(1, 2), (4, 5)])
    merge_intervals([(1, 2), (2, 3)])
    merge_intervals([(1, 2), (3, 4)])
    merge_intervals([])
    merge_intervals([(5, 8)])
    merge_intervals([(6, 9), (1, 3), (2, 4)])
    merge_intervals([(1, 10), (2, 3), (4, 5)])
    merge_intervals([(1, 2), (4, 6), (5, 9)])
    merge_intervals([(3, 4), (3, 4)])
    merge_intervals([(8, 9), (0, 1), (4, 5), (1, 4)])
