"""Return a person's age in completed years on `today`, or None if they are not yet born. Both dates
are (year, month, day) tuples, and the age rises on the birthday itself.
"""


def age_on(birth, today):
    if today < birth:
        return None
    years = today[0] - birth[0]
    return years - 1 if today[1:] < birth[1:] else years


if __name__ == "__main__":
    age_on((1990, 5, 10), (2020, 8, 1))
    age_on((1990, 5, 10), (2020, 2, 20))
    age_on((1990, 5, 10), (2020, 5, 10))
    age_on((1990, 5, 10), (2020, 5, 9))
    age_on((1990, 5, 10), (2020, 5, 11))
    age_on((2020, 5, 10), (2020, 5, 10))
    age_on((2020, 5, 10), (2020, 5, 9))
    age_on((2000, 2, 29), (2001, 2, 28))
    age_on((2000, 12, 31), (2001, 1, 1))
    age_on((2030, 1, 1), (2020, 6, 6))
