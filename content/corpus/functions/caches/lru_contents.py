"""Replay the keys in `accesses` on an empty least-recently-used cache that holds at most `capacity`
keys (possibly 0). Return a tuple of the number of hits and the list of cached keys, least recently
used first.
"""


def lru_contents(accesses, capacity):
    cache = []
    hits = 0
    for key in accesses:
        if key in cache:
            hits += 1
            cache.remove(key)
        cache.append(key)
        if len(cache) > capacity:
            cache.pop(0)
    return hits, cache


if __name__ == "__main__":
    lru_contents(["a", "b", "a"], 2)
    lru_contents(["a", "b", "c"], 2)
    lru_contents(["a", "b", "a", "c", "b"], 2)
    lru_contents([], 3)
    lru_contents(["a", "a", "a"], 1)
    lru_contents(["a", "a"], 0)
    lru_contents([1, 2, 3, 1, 4, 2], 3)
    lru_contents([1, 2], 5)
    lru_contents([1, 2, 1, 2], 1)
    lru_contents([3, 2, 1, 2, 3], 3)
