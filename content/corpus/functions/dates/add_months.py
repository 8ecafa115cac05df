"""Return the (year, month, day) tuple that lies `months` months after the given one (before it, if
negative), in the Gregorian calendar. A day that the new month lacks becomes that month's last day.
"""


def is_leap(year):
    return year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)


def month_length(year, month):
    if month == 2:
        return 29 if is_leap(year) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def add_months(date, months):
    year, month, day = date
    new_year, month_index = divmod(year * 12 + month - 1 + months, 12)
    new_month = month_index + 1
    return new_year, new_month, min(day, month_length(new_year, new_month))


if __name__ == "__main__":
    add_months((2023, 3, 15), 2)
    add_months((2023, 11, 5), 1)
    add_months((2023, 12, 31), 1)
    add_months((2023, 1, 31), 1)
    add_months((2023, 12, 31), 2)
    add_months((2024, 2, 29), 12)
    add_months((1900, 1, 30), 1)
    add_months((2000, 3, 31), -1)
    add_months((2023, 1, 10), -1)
    add_months((2023, 3, 31), 1)
    add_months((2023, 5, 31), 1)
    add_months((2023, 8, 31), 1)
    add_months((2023, 10, 31), 1)
    add_months((2023, 7, 31), 0)
