"""Return a 24-hour time in the 12-hour form "3:05 PM", with no leading zero on the hour. Midnight
is "12:00 AM" and noon is "12:00 PM".
"""


def clock_label(hour, minute):
    suffix = "AM" if hour < 12 else "PM"
    return f"{hour % 12 or 12}:{minute:02d} {suffix}"


if __name__ == "__main__":
    clock_label(15, 5)
    clock_label(9, 30)
    clock_label(0, 0)
    clock_label(12, 0)
    clock_label(11, 59)
    clock_label(13, 0)
    clock_label(23, 59)
    clock_label(1, 1)
    clock_label(0, 45)
    clock_label(12, 10)
