"""Return whether `year` is a leap year in the Gregorian calendar: one divisible by 4, except for
centuries not divisible by 400.
"""


def is_leap_year(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


if __name__ == "__main__":
    is_leap_year(2024)
    is_leap_year(2023)
    is_leap_year(1900)
    is_leap_year(2000)
    is_leap_year(2100)
    is_leap_year(2400)
    is_leap_year(1996)
    is_leap_year(2022)
    is_leap_year(2025)
    is_leap_year(1800)
    is_leap_year(2020)
