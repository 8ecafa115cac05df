"""A job runs at time `first` and every `interval` (positive) after that. Return the time of its
first run strictly after `now`.
"""


def next_run(first, interval, now):
    if now < first:
        return first
    completed = (now - first) // interval + 1
    return first + completed * interval


if __name__ == "__main__":
    next_run(0, 10, 25)
    next_run(100, 15, 20)
    next_run(5, 10, 5)
    next_run(5, 10, 4)
    next_run(5, 10, 14)
    next_run(5, 10, 15)
    next_run(5, 10, 16)
    next_run(3, 1, 9)
    next_run(60, 60, 600)
    next_run(50, 7, 0)
