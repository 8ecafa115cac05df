"""Given request times in ascending order, return for each whether it is allowed. A request is
allowed if fewer than `limit` earlier allowed requests are less than `window` time units old.
Refused requests do not count.
"""


def rate_limit(times, limit, window):
    recent = []
    verdicts = []
    for now in times:
        recent = [time for time in recent if now - time < window]
        allowed = len(recent) < limit
        if allowed:
            recent.append(now)
        verdicts.append(allowed)
    return verdicts


if __name__ == "__main__":
    rate_limit([0, 1, 2], 2, 10)
    rate_limit([0, 20, 40], 1, 10)
    rate_limit([], 2, 10)
    rate_limit([0, 10], 1, 10)
    rate_limit([0, 9], 1, 10)
    rate_limit([0, 9, 10], 1, 10)
    rate_limit([5, 5, 5, 5], 3, 1)
    rate_limit([1, 2], 0, 5)
    rate_limit([10, 12, 14, 15, 16, 17], 2, 5)
    rate_limit([3], 1, 1)
