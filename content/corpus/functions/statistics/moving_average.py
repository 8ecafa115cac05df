"""Return the mean of every run of `window` consecutive values, in order. The result is empty if
`window` is not positive or there are fewer values than that.
"""


def moving_average(values, window):
    if window < 1:
        return []
    starts = range(len(values) - window + 1)
    return [sum(values[start : start + window]) / window for start in starts]


if __name__ == "__main__":
    moving_average([1, 2, 3, 4], 2)
    moving_average([3, 6, 9], 3)
    moving_average([3, 6], 3)
    moving_average([], 2)
    moving_average([5, 7], 1)
    moving_average([1, 2], 0)
    moving_average([1, 2], -1)
    moving_average([10, 0, 5, 1, 9], 3)
    moving_average([-2, 2, -4], 2)
    moving_average([8], 1)
    moving_average([8, 8, 2], 2)
