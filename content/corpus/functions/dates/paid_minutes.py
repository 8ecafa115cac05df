"""Return the total paid minutes of `shifts`, each a ("HH:MM", "HH:MM") tuple of clock-in and
clock-out. A clock-out earlier than its clock-in is on the next day. Each shift's length is rounded
to the nearest 15 minutes, and a shift whose rounded length is over 6 hours then loses a 30-minute
break.
"""


def minute_of_day(clock):
    return int(clock[:2]) * 60 + int(clock[3:])


def nearest_quarter(minutes):
    return (minutes + 7) // 15 * 15


def shift_minutes(clock_in, clock_out):
    worked = minute_of_day(clock_out) - minute_of_day(clock_in)
    if worked < 0:
        worked += 1440
    rounded = nearest_quarter(worked)
    return rounded - 30 if rounded > 360 else rounded


def paid_minutes(shifts):
    return sum(shift_minutes(clock_in, clock_out) for clock_in, clock_out in shifts)


if __name__ == "__main__":
    paid_minutes([("09:00", "12:00")])
    paid_minutes([("09:00", "17:00")])
    paid_minutes([])
    paid_minutes([("22:00", "02:00")])
    paid_minutes([("09:00", "09:00")])
    paid_minutes([("09:00", "09:07")])
    paid_minutes([("09:00", "09:08")])
    paid_minutes([("09:00", "15:00")])
    paid_minutes([("09:00", "15:07")])
    paid_minutes([("09:00", "15:08")])
    paid_minutes([("08:30", "10:10"), ("23:45", "07:00")])
    paid_minutes([("10:01", "10:00")])
    paid_minutes([("23:53", "00:00"), ("23:52", "00:00")])
