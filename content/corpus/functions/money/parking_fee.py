"""Return the fee in cents for parking `minutes` minutes. A stay of up to 15 minutes is free.
Otherwise each full 24 hours costs 2000, and the time left over costs 300 for its first started hour
and 200 for each further started hour, but at most 2000. Members get 10% off the total.
"""


def started_hours(minutes):
    return (minutes + 59) // 60


def part_day_fee(minutes):
    if minutes == 0:
        return 0
    return min(300 + (started_hours(minutes) - 1) * 200, 2000)


def parking_fee(minutes, is_member):
    if minutes <= 15:
        return 0
    days, rest = divmod(minutes, 1440)
    fee = days * 2000 + part_day_fee(rest)
    return fee * 90 // 100 if is_member else fee


if __name__ == "__main__":
    parking_fee(45, False)
    parking_fee(150, True)
    parking_fee(0, False)
    parking_fee(15, False)
    parking_fee(16, False)
    parking_fee(60, False)
    parking_fee(61, False)
    parking_fee(540, False)
    parking_fee(541, False)
    parking_fee(1439, False)
    parking_fee(1440, False)
    parking_fee(1441, False)
    parking_fee(3000, True)
    parking_fee(1, False)
