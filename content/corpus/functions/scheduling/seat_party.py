"""Each row of a theatre is a string in which "." is a free seat. Find `size` (positive) adjacent
free seats in the first row that has them, choosing the block whose middle is nearest the row's
middle, and the leftmost on a tie. Return (row index, index of the block's first seat), or None.
"""


def free_blocks(row, size):
    starts = range(len(row) - size + 1)
    return [start for start in starts if row[start : start + size] == "." * size]


def off_centre(start, size, width):
    return abs(2 * start + size - width)


def seat_party(rows, size):
    for index, row in enumerate(rows):
        starts = free_blocks(row, size)
        if starts:
            return index, min(starts, key=lambda start: off_centre(start, size, len(row)))
    return None


if __name__ == "__main__":
    seat_party(["......"], 2)
    seat_party(["xx.x", "x..x"], 2)
    seat_party([], 1)
    seat_party(["xxx"], 1)
    seat_party(["..."], 3)
    seat_party(["..."], 4)
    seat_party(["...."], 1)
    seat_party(["..xx.."], 2)
    seat_party(["..xx..x"], 2)
    seat_party(["xxx..", "....."], 2)
    seat_party(["........."], 3)
    seat_party([".x.x.", "", "x...."], 3)
