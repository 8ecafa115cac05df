"""Return whether `hour` (0 to 23) is in the quiet period from `start`, included, to `end`,
excluded. The period runs past midnight if `start` is greater than `end`, and is empty if they are
equal.
"""


def is_quiet_hour(hour, start, end):
    if start <= end:
        return start <= hour < end
    return hour >= start or hour < end


if __name__ == "__main__":
    is_quiet_hour(13, 12, 14)
    is_quiet_hour(23, 22, 7)
    is_quiet_hour(12, 22, 7)
    is_quiet_hour(12, 12, 14)
    is_quiet_hour(14, 12, 14)
    is_quiet_hour(11, 12, 14)
    is_quiet_hour(22, 22, 7)
    is_quiet_hour(21, 22, 7)
    is_quiet_hour(7, 22, 7)
    is_quiet_hour(6, 22, 7)
    is_quiet_hour(0, 22, 7)
    is_quiet_hour(9, 9, 9)
    is_quiet_hour(3, 9, 9)
