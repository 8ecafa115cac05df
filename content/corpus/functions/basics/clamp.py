"""Return `value` limited to the range from `low` to `high`, both included, or None if `low` is
greater than `high`.
"""


def clamp(value, low, high):
    if low > high:
        return None
    return max(low, min(value, high))


if __name__ == "__main__":
    clamp(5, 0, 10)
    clamp(-3, 0, 10)
    clamp(15, 0, 10)
    clamp(0, 0, 10)
    clamp(10, 0, 10)
    clamp(4, 7, 7)
    clamp(9, 7, 7)
    clamp(5, 8, 7)
    clamp(-5, -9, -2)
    clamp(1, 2, 3)
