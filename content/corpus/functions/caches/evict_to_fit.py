"""`entries` holds (key, size, last used) tuples with distinct keys. Return the keys to evict, in
order, so that the total size is at most `capacity`: least recently used first, the larger on a tie,
then the earlier in the list. Keys in `pinned` are never evicted; return None if the rest cannot
free enough. The list is left unchanged.
"""


def evict_to_fit(entries, capacity, pinned):
    excess = sum(size for _, size, _ in entries) - capacity
    evicted = []
    for key, size, _ in sorted(entries, key=lambda entry: (entry[2], -entry[1])):
        if excess <= 0:
            break
        if key not in pinned:
            evicted.append(key)
            excess -= size
    return evicted if excess <= 0 else None


if __name__ == "__main__":
    evict_to_fit([("a", 5, 1), ("b", 5, 2)], 6, [])
    evict_to_fit([("a", 5, 1), ("b", 5, 2)], 10, [])
    evict_to_fit([("a", 5, 1), ("b", 5, 2)], 9, [])
    evict_to_fit([], 0, [])
    evict_to_fit([("a", 5, 9), ("b", 2, 2), ("c", 3, 4)], 5, [])
    evict_to_fit([("a", 2, 1), ("b", 6, 1)], 4, [])
    evict_to_fit([("a", 5, 1), ("b", 5, 2)], 5, ["a"])
    evict_to_fit([("a", 5, 1), ("b", 5, 2)], 4, ["a"])
    evict_to_fit([("b", 3, 1), ("a", 3, 1)], 3, [])
    evict_to_fit([("a", 1, 3), ("b", 1, 2)], 0, [])
    evict_to_fit([("a", 2, 1)], 9, [])
