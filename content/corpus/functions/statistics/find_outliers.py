"""Return, in their original order, the values that lie more than 1.5 interquartile ranges below the
first quartile or above the third. The quartiles are the medians of the lower and upper halves of
the sorted values, the middle value of an odd count being in neither. Fewer than four values have no
outliers. The list is left unchanged.
"""


def middle_of(ordered):
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def quartiles(values):
    ordered = sorted(values)
    half = len(ordered) // 2
    return middle_of(ordered[:half]), middle_of(ordered[-half:])


def find_outliers(values):
    if len(values) < 4:
        return []
    first, third = quartiles(values)
    reach = 1.5 * (third - first)
    return [value for value in values if value < first - reach or value > third + reach]


if __name__ == "__main__":
    find_outliers([1, 2, 3, 4, 5, 50])
    find_outliers([1, 2, 3, 4])
    find_outliers([])
    find_outliers([1, 2, 900])
    find_outliers([9])
    find_outliers([1, 2, 3, 4, 6, 12])
    find_outliers([1, 2, 3, 4, 6, 13])
    find_outliers([4, 10, 11, 12, 14, 15])
    find_outliers([3, 10, 11, 12, 14, 15])
    find_outliers([90, 10, 11, -40, 12, 13, 12])
    find_outliers([5, 5, 5, 5, 5, 6])
    find_outliers([1, 2, 4, 5, 6, 7, 9, 16])
    find_outliers([1, 2, 4, 5, 6, 7, 9, 15])
    find_outliers([5, 5, 5, 5, 6])
    find_outliers([5, 5, 5, 5, 5])
    find_outliers([900, 1, 2, 3, 900, 2, 1])
    find_outliers([3, 40, 2, 1, 4, 2, 3, 1])
