"""Remove the range from `cut_start` to `cut_end` (which is greater) from each non-empty (start,
end) interval, and return the non-empty pieces that remain, in the order of the input and from left
to right. All ranges exclude their end.
"""


def subtract_interval(intervals, cut_start, cut_end):
    pieces = []
    for start, end in intervals:
        left_end = min(end, cut_start)
        right_start = max(start, cut_end)
        if start < left_end:
            pieces.append((start, left_end))
        if right_start < end:
            pieces.append((right_start, end))
    return pieces


if __name__ == "__main__":
    subtract_interval([(0, 10)], 3, 5)
    subtract_interval([(0, 4), (6, 9)], 2, 7)
    subtract_interval([], 1, 2)
    subtract_interval([(3, 5)], 3, 5)
    subtract_interval([(3, 5)], 0, 9)
    subtract_interval([(0, 2)], 5, 7)
    subtract_interval([(8, 9)], 5, 7)
    subtract_interval([(0, 5)], 0, 4)
    subtract_interval([(0, 5)], 1, 5)
    subtract_interval([(7, 9), (1, 3)], 3, 7)
