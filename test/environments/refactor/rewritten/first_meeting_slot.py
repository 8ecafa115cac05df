def _is_available(calendar, start, end):
    return all(busy_end <= start or end <= busy_start for busy_start, busy_end in calendar)


def first_meeting_slot(calendars, opens, closes, length, quorum):
    for slot in range(opens, closes - length + 1):
        n_free = sum(_is_available(cal, slot, slot + length) for cal in calendars)
        if n_free >= quorum:
            return slot
    return None
