"""Return the largest number of (start, end) meetings that are in progress at once, or 0 if there
are none. Every meeting ends after it starts, and one that starts just as another ends can use the
same room.
"""


def rooms_needed(meetings):
    events = []
    for start, end in meetings:
        events.append((start, 1))
        events.append((end, -1))
    in_use = 0
    peak = 0
    for _, change in sorted(events):
        in_use += change
        peak = max(peak, in_use)
    return peak


if __name__ == "__main__":
    rooms_needed([(9, 11), (10, 12)])
    rooms_needed([(9, 10), (11, 12)])
    rooms_needed([])
    rooms_needed([(1, 2)])
    rooms_needed([(9, 10), (10, 11)])
    rooms_needed([(1, 9), (2, 8), (3, 7)])
    rooms_needed([(1, 9), (2, 3), (4, 5)])
    rooms_needed([(5, 6), (5, 6)])
    rooms_needed([(7, 9), (1, 3), (2, 8)])
    rooms_needed([(1, 4), (2, 4), (3, 4), (4, 6)])
