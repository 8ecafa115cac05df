"""Times are whole hours counted from midnight at the start of a Monday. Working hours are 9:00 to
17:00, Monday to Friday. Return the earliest time by which a ticket opened at `opened` has had its
allowance of working hours: 2 for priority "urgent", 8 for "high", and 16 for any other.
"""


def allowance(priority):
    return {"urgent": 2, "high": 8}.get(priority, 16)


def is_working_hour(time):
    day, hour = divmod(time, 24)
    return day % 7 < 5 and 9 <= hour < 17


def support_deadline(opened, priority):
    time = opened
    hours_left = allowance(priority)
    while hours_left > 0:
        if is_working_hour(time):
            hours_left -= 1
        time += 1
    return time


if __name__ == "__main__":
    support_deadline(10, "urgent")
    support_deadline(9, "high")
    support_deadline(9, "low")
    support_deadline(0, "urgent")
    support_deadline(15, "urgent")
    support_deadline(16, "urgent")
    support_deadline(17, "urgent")
    support_deadline(111, "urgent")
    support_deadline(112, "urgent")
    support_deadline(130, "high")
    support_deadline(85, "normal")
    support_deadline(180, "high")
