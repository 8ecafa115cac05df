"""Return the smallest multiple of `alignment` (positive) that is at least `offset`, which is
not negative.
"""


def align_up(offset, alignment):
    remainder = offset % alignment
    if remainder == 0:
        return offset
    return offset + alignment - remainder


if __name__ == "__main__":
    align_up(5, 4)
    align_up(8, 4)
    align_up(0, 8)
    align_up(1, 8)
    align_up(7, 8)
    align_up(9, 8)
    align_up(13, 1)
    align_up(100, 64)
    align_up(10, 3)
    align_up(4096, 4096)
