"""Return a new list of recent items with `item` moved or added to the front, cut to at most `limit`
items. `recent` has no duplicates and is left unchanged.
"""


def touch_recent(recent, item, limit):
    updated = list(recent)
    if item in updated:
        updated.remove(item)
    updated.insert(0, item)
    return updated[:limit]


if __name__ == "__main__":
    touch_recent(["a", "b"], "c", 5)
    touch_recent(["a", "b", "c"], "b", 5)
    touch_recent([], "a", 3)
    touch_recent(["a", "b", "c"], "d", 3)
    touch_recent(["a", "b", "c"], "c", 3)
    touch_recent(["a", "b"], "a", 2)
    touch_recent(["a", "b"], "c", 1)
    touch_recent(["a"], "b", 0)
    touch_recent([1, 2, 3, 4], 4, 2)
    touch_recent([1, 2], 3, 3)
    touch_recent([1, 2, 3], 5, 2)
