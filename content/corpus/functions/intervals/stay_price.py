"""Return the price of the nights from `check_in` up to but not including `check_out`, or None if
there are none. Day 0 is a Monday. A night costs the rate of the last (first day, last day, rate)
season in the list that includes it, both ends counting, or else `base`. Friday and Saturday nights
cost 20 more. On a stay of 7 nights or more, the cheapest night is free.
"""


def seasonal_rate(day, base, seasons):
    for first, last, rate in reversed(seasons):
        if first <= day <= last:
            return rate
    return base


def weekend_extra(day):
    return 20 if day % 7 in (4, 5) else 0


def stay_price(check_in, check_out, base, seasons):
    nights = [
        seasonal_rate(day, base, seasons) + weekend_extra(day) for day in range(check_in, check_out)
    ]
    if not nights:
        return None
    if len(nights) >= 7:
        return sum(nights) - min(nights)
    return sum(nights)


if __name__ == "__main__":
    stay_price(0, 2, 100, [])
    stay_price(3, 6, 100, [])
    stay_price(2, 2, 100, [])
    stay_price(5, 3, 100, [])
    stay_price(0, 4, 100, [(1, 2, 150)])
    stay_price(0, 3, 100, [(0, 9, 150), (1, 1, 80)])
    stay_price(0, 6, 50, [])
    stay_price(0, 7, 50, [])
    stay_price(5, 7, 60, [])
    stay_price(7, 16, 90, [(11, 11, 10)])
    stay_price(11, 12, 70, [(0, 10, 5)])
    stay_price(7, 12, 50, [])
