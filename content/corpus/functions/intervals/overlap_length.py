"""Return the length of the overlap of two (start, end) intervals, or 0 if they do not overlap."""


def overlap_length(first, second):
    start = max(first[0], second[0])
    end = min(first[1], second[1])
    return max(end - start, 0)


if __name__ == "__main__":
    overlap_length((1, 5), (3, 9))
    overlap_length((3, 9), (1, 5))
    overlap_length((1, 2), (5, 8))
    overlap_length((1, 3), (3, 6))
    overlap_length((1, 4), (3, 6))
    overlap_length((0, 10), (2, 5))
    overlap_length((2, 5), (0, 10))
    overlap_length((4, 8), (4, 8))
    overlap_length((7, 9), (0, 2))
    overlap_length((-5, -1), (-3, 4))
