"""Return the `percent` percentile of `values` by linear interpolation: in sorted order it lies at
the zero-based position (count - 1) * percent / 100. Return None if there are no values or the
integer `percent` is outside 0 to 100. The list is left unchanged.
"""


def percentile(values, percent):
    if not values or not 0 <= percent <= 100:
        return None
    ordered = sorted(values)
    index, hundredths = divmod((len(ordered) - 1) * percent, 100)
    lower = ordered[index]
    if hundredths == 0:
        return lower
    upper = ordered[index + 1]
    return lower + (upper - lower) * hundredths / 100


if __name__ == "__main__":
    percentile([10, 20, 30], 50)
    percentile([10, 20], 25)
    percentile([], 50)
    percentile([7], 90)
    percentile([30, 10, 20], 0)
    percentile([30, 10, 20], 100)
    percentile([1, 2], 101)
    percentile([1, 2], -1)
    percentile([0, 100], 1)
    percentile([40, 10, 30, 25], 50)
    percentile([5, 1, 9, 3, 20], 95)
    percentile([30, 10, 20, 10], 50)
