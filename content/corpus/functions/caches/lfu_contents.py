"""Replay `accesses` on an empty cache of `capacity` keys (positive). A key's count starts at 1 when
it enters and rises with each hit. To make room for a new key, the cache evicts the one with the
lowest count, and among those the least recently accessed; its count is forgotten. Return a tuple of
the evicted keys, in order, and the dict of final counts.
"""


def choose_victim(counts, last_access):
    return min(counts, key=lambda key: (counts[key], last_access[key]))


def needs_room(counts, key, capacity):
    return key not in counts and len(counts) >= capacity


def lfu_contents(accesses, capacity):
    counts = {}
    last_access = {}
    evicted = []
    for time, key in enumerate(accesses):
        if needs_room(counts, key, capacity):
            victim = choose_victim(counts, last_access)
            evicted.append(victim)
            del counts[victim]
        counts[key] = counts.get(key, 0) + 1
        last_access[key] = time
    return evicted, counts


if __name__ == "__main__":
    lfu_contents([1, 1, 2, 3], 2)
    lfu_contents([1, 2, 3], 2)
    lfu_contents([], 2)
    lfu_contents([1, 2], 2)
    lfu_contents([1, 2, 1], 2)
    lfu_contents([1, 1, 2, 1], 1)
    lfu_contents([1, 2, 2, 1, 3], 2)
    lfu_contents([3, 2, 1, 4], 3)
    lfu_contents([1, 2, 2, 3, 1, 3], 2)
    lfu_contents(["a", "b", "a", "c", "d", "a"], 3)
    lfu_contents([1, 2, 3], 1)
