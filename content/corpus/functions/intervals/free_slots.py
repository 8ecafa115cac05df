"""Return the free (start, end) periods between `opens` and `closes`, in order, that last at least
`min_length` (positive). The `busy` (start, end) periods lie within those hours, may overlap and may
be in any order. The list is left unchanged.
"""


def free_slots(busy, opens, closes, min_length):
    slots = []
    free_from = opens
    for start, end in sorted(busy):
        if start - free_from >= min_length:
            slots.append((free_from, start))
        free_from = max(free_from, end)
    if closes - free_from >= min_length:
        slots.append((free_from, closes))
    return slots


if __name__ == "__main__":
    free_slots([(10, 12)], 9, 17, 1)
    free_slots([], 9, 17, 2)
    free_slots([(9, 17)], 9, 17, 1)
    free_slots([(14, 15), (10, 11)], 9, 17, 2)
    free_slots([(9, 14), (10, 11)], 9, 17, 1)
    free_slots([(11, 16)], 9, 17, 2)
    free_slots([(10, 15)], 9, 17, 2)
    free_slots([(9, 11), (11, 13)], 9, 14, 1)
    free_slots([], 9, 10, 2)
    free_slots([(2, 5), (4, 7), (9, 10)], 0, 12, 2)
