"""Return the values that occur more than once in `items`, each once, in the order of their second
occurrence.
"""


def duplicates(items):
    return [item for index, item in enumerate(items) if items[:index].count(item) == 1]


if __name__ == "__main__":
    duplicates([1, 2, 1])
    duplicates([1, 2, 3])
    duplicates([])
    duplicates([4])
    duplicates([5, 5, 5])
    duplicates([1, 2, 2, 1])
    duplicates(["a", "b", "a", "b", "a"])
    duplicates([0, 0])
    duplicates([3, 1, 4, 1, 5, 3, 4])
    duplicates([7, 7, 8, 7, 8, 8])
