"""Count `values` in `bins` (positive) equal bins that span `low` to `high` (which is greater), and
return the list of counts. A bin includes its lower edge, and the last bin also includes `high`.
Values outside the span are ignored. All numbers are integers.
"""


def histogram(values, low, high, bins):
    counts = [0] * bins
    span = high - low
    for value in values:
        if value < low or value > high:
            continue
        index = (value - low) * bins // span
        counts[min(index, bins - 1)] += 1
    return counts


if __name__ == "__main__":
    histogram([1, 2, 7], 0, 10, 2)
    histogram([], 0, 10, 3)
    histogram([0], 0, 10, 2)
    histogram([10], 0, 10, 2)
    histogram([4, 5], 0, 10, 2)
    histogram([-1, 11, 3], 0, 10, 2)
    histogram([12, 15, 19, 20], 10, 20, 5)
    histogram([3, 3, 3], 0, 9, 1)
    histogram([-5, -1, 0, 4], -5, 5, 2)
    histogram([3, 4, 6, 7], 0, 10, 3)
    histogram([-5, -1, 0, 4], -5, 4, 2)
