"""Convert an "HH:MM" time from one UTC offset to another, each written like "+05:30" or "-08:00".
Return a tuple of the new "HH:MM" time and the change of date in days (negative for an earlier
date).
"""


def to_minutes(clock):
    hours, minutes = clock.split(":")
    return int(hours) * 60 + int(minutes)


def offset_minutes(offset):
    size = to_minutes(offset[1:])
    return -size if offset[0] == "-" else size


def to_clock(minutes):
    return f"{minutes // 60:02d}:{minutes % 60:02d}"


def convert_time(clock, source, target):
    utc = to_minutes(clock) - offset_minutes(source)
    day_change, local = divmod(utc + offset_minutes(target), 24 * 60)
    return to_clock(local), day_change


if __name__ == "__main__":
    convert_time("12:00", "+00:00", "+02:00")
    convert_time("09:15", "+01:00", "-05:00")
    convert_time("23:30", "+00:00", "+05:30")
    convert_time("01:00", "+00:00", "-08:00")
    convert_time("23:00", "+00:00", "+01:00")
    convert_time("22:59", "+00:00", "+01:00")
    convert_time("00:00", "+03:00", "+03:00")
    convert_time("10:00", "-03:30", "+00:00")
    convert_time("00:10", "+14:00", "-12:00")
    convert_time("06:05", "+05:45", "-00:30")
