"""Return the number of days from `start` to `end` (negative if `end` is earlier), both (year,
month, day) tuples in the Gregorian calendar with positive years. Return None if either date does
not exist.
"""


def month_lengths(year):
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


def exists(date):
    year, month, day = date
    return 1 <= month <= 12 and 1 <= day <= month_lengths(year)[month - 1]


def day_number(date):
    year, month, day = date
    past_years = year - 1
    leap_days = past_years // 4 - past_years // 100 + past_years // 400
    return past_years * 365 + leap_days + sum(month_lengths(year)[: month - 1]) + day


def days_between(start, end):
    if not exists(start) or not exists(end):
        return None
    return day_number(end) - day_number(start)


if __name__ == "__main__":
    days_between((2023, 1, 1), (2023, 1, 31))
    days_between((2023, 3, 1), (2023, 2, 1))
    days_between((2024, 2, 29), (2024, 3, 1))
    days_between((2023, 2, 29), (2023, 3, 1))
    days_between((2023, 1, 1), (2023, 13, 1))
    days_between((2023, 0, 1), (2023, 1, 1))
    days_between((2023, 1, 0), (2023, 1, 1))
    days_between((2023, 1, 1), (2023, 12, 31))
    days_between((2024, 1, 1), (2025, 1, 1))
    days_between((1900, 2, 28), (1900, 3, 1))
    days_between((2000, 2, 28), (2000, 3, 1))
    days_between((1899, 6, 5), (2001, 6, 5))
    days_between((2023, 4, 30), (2023, 4, 31))
    days_between((2022, 7, 4), (2022, 7, 4))
