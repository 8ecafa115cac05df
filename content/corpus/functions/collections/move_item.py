"""Return a copy of `items` in which the item at index `source` has been moved so that it is at
index `target` (a valid index). If `source` is negative or past the end, the copy is in the original
order. `items` is left unchanged.
"""


def move_item(items, source, target):
    reordered = list(items)
    if 0 <= source < len(items):
        moved = reordered.pop(source)
        reordered.insert(target, moved)
    return reordered


if __name__ == "__main__":
    move_item(["a", "b", "c"], 0, 2)
    move_item(["a", "b", "c"], 2, 0)
    move_item(["a", "b", "c"], 1, 1)
    move_item(["a", "b", "c"], 3, 0)
    move_item(["a", "b", "c"], -1, 0)
    move_item(["a"], 0, 0)
    move_item([1, 2, 3, 4], 1, 2)
    move_item([1, 2, 3, 4], 3, 1)
    move_item([1, 2], 0, 1)
    move_item([1, 2], 9, 1)
