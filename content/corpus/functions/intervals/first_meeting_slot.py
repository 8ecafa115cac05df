"""Return the earliest start, from `opens` on, of a meeting of `length` (positive) that ends by
`closes` and for which at least `quorum` people are free throughout, or None. `calendars` holds one
list of busy (start, end) periods for each person; a period that only touches the meeting is no
conflict. All times are integers.
"""


def overlaps(period, start, end):
    return period[0] < end and start < period[1]


def is_free(calendar, start, end):
    return not any(overlaps(period, start, end) for period in calendar)


def first_meeting_slot(calendars, opens, closes, length, quorum):
    for start in range(opens, closes - length + 1):
        available = sum(is_free(calendar, start, start + length) for calendar in calendars)
        if available >= quorum:
            return start
    return None


if __name__ == "__main__":
    first_meeting_slot([[(9, 11)], [(11, 12)]], 9, 17, 1, 2)
    first_meeting_slot([[(9, 11)], [(11, 12)]], 9, 17, 1, 1)
    first_meeting_slot([[], []], 9, 17, 2, 1)
    first_meeting_slot([], 9, 17, 1, 1)
    first_meeting_slot([[(9, 15)]], 9, 17, 2, 1)
    first_meeting_slot([[(9, 16)]], 9, 17, 2, 1)
    first_meeting_slot([[(11, 12)]], 9, 17, 2, 1)
    first_meeting_slot([[(10, 12)]], 9, 17, 2, 1)
    first_meeting_slot([[(9, 10), (11, 13)]], 9, 17, 2, 1)
    first_meeting_slot([[(0, 5)], [(0, 3)], [(0, 8)]], 0, 9, 1, 2)
    first_meeting_slot([[]], 9, 10, 2, 1)
