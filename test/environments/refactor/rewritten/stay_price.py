WEEKEND_DAYS = {4, 5}
WEEKEND_SURCHARGE = 20
FREE_NIGHT_THRESHOLD = 7


def nightly_price(day, base, seasons):
    rate = next((price for first, last, price in reversed(seasons) if first <= day <= last), base)
    if day % 7 in WEEKEND_DAYS:
        rate += WEEKEND_SURCHARGE
    return rate


def stay_price(check_in, check_out, base, seasons):
    nights = [nightly_price(day, base, seasons) for day in range(check_in, check_out)]
    if not nights:
        return None
    discount = min(nights) if len(nights) >= FREE_NIGHT_THRESHOLD else 0
    return sum(nights) - discount
