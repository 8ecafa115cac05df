"""Return the median of `values` (the mean of the middle two for an even count), or None if there
are none. The list is left unchanged.
"""


def median(values):
    if not values:
        return None
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


if __name__ == "__main__":
    median([1, 2, 9])
    median([1, 2, 4, 9])
    median([])
    median([7])
    median([9, 1, 5])
    median([8, 2])
    median([4, 4, 4, 4])
    median([10, -2, 3, 0])
    median([5, 3, 9, 1, 8])
    median([6, 1, 2, 9, 7, 3])
    median([8, 2, 8, 2, 2])
