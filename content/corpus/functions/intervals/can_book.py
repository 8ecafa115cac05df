"""Return whether a booking from `start` to `end` is possible: it must end after it starts and
overlap none of the (start, end) `bookings`. Bookings that merely touch do not overlap.
"""


def can_book(bookings, start, end):
    if end <= start:
        return False
    return all(end <= taken_from or start >= taken_to for taken_from, taken_to in bookings)


if __name__ == "__main__":
    can_book([(9, 11)], 12, 13)
    can_book([(9, 11)], 10, 12)
    can_book([], 1, 2)
    can_book([], 2, 2)
    can_book([], 3, 2)
    can_book([(9, 11)], 11, 12)
    can_book([(9, 11)], 8, 9)
    can_book([(9, 11)], 8, 10)
    can_book([(9, 11)], 7, 14)
    can_book([(1, 3), (5, 8)], 3, 5)
    can_book([(1, 3), (5, 8)], 6, 7)
