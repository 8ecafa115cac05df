"""Split `items` into consecutive lists of `size` items; the last may be shorter. Return an empty
list if `size` is not positive.
"""


def chunked(items, size):
    if size <= 0:
        return []
    return [items[start : start + size] for start in range(0, len(items), size)]


if __name__ == "__main__":
    chunked([1, 2, 3, 4, 5], 2)
    chunked([1, 2, 3, 4], 2)
    chunked([], 3)
    chunked([1], 3)
    chunked([1, 2, 3], 1)
    chunked([1, 2, 3], 3)
    chunked([1, 2, 3], 0)
    chunked([1, 2, 3], -1)
    chunked([7, 6, 5, 4, 3, 2, 1], 3)
    chunked(["a", "b"], 5)
    chunked([1, 1, 1, 1, 1], 2)
