"""Replay (time, key) requests, given in time order, against an empty cache and return a dict of how
often each key was fetched. A key is fetched if it never was before, or its last fetch is `ttl` or
more time units old. A request served from the cache does not prolong its life.
"""


def count_fetches(requests, ttl):
    fetched_at = {}
    fetches = {}
    for time, key in requests:
        if key in fetched_at and time - fetched_at[key] < ttl:
            continue
        fetched_at[key] = time
        fetches[key] = fetches.get(key, 0) + 1
    return fetches


if __name__ == "__main__":
    count_fetches([(0, "a"), (1, "a")], 5)
    count_fetches([(0, "a"), (9, "a"), (9, "b")], 5)
    count_fetches([], 5)
    count_fetches([(0, "a"), (5, "a")], 5)
    count_fetches([(0, "a"), (4, "a")], 5)
    count_fetches([(0, "a"), (3, "a"), (6, "a")], 5)
    count_fetches([(2, "a"), (2, "a")], 0)
    count_fetches([(10, "a"), (12, "a"), (13, "b")], 3)
    count_fetches([(0, "a"), (5, "a"), (7, "a"), (10, "a")], 5)
    count_fetches([(1, "x"), (2, "y"), (3, "z")], 9)
