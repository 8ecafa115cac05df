"""Days are numbered from 0, which is a Monday. Return the number of the day that is `count`
business days after day `start` (`start` itself if `count` is 0). Saturdays, Sundays and the days in
`holidays` are not business days.
"""


def add_business_days(start, count, holidays):
    day = start
    remaining = count
    while remaining > 0:
        day += 1
        is_weekend = day % 7 >= 5
        if not is_weekend and day not in holidays:
            remaining -= 1
    return day


if __name__ == "__main__":
    add_business_days(0, 3, [])
    add_business_days(4, 1, [])
    add_business_days(0, 0, [])
    add_business_days(5, 0, [])
    add_business_days(5, 1, [])
    add_business_days(3, 1, [])
    add_business_days(0, 2, [1])
    add_business_days(4, 1, [7, 8])
    add_business_days(2, 10, [])
    add_business_days(3, 2, [5])
    add_business_days(1, 1, [1])
    add_business_days(13, 5, [16])
