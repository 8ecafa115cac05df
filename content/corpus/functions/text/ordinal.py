"""Return a non-negative integer with its English ordinal suffix, such as "1st", "22nd", "3rd" or
"4th". Numbers that end in 11, 12 or 13 take "th".
"""


def ordinal(number):
    if 11 <= number % 100 <= 13:
        return f"{number}th"
    suffixes = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"


if __name__ == "__main__":
    ordinal(1)
    ordinal(22)
    ordinal(3)
    ordinal(4)
    ordinal(0)
    ordinal(10)
    ordinal(11)
    ordinal(12)
    ordinal(13)
    ordinal(14)
    ordinal(21)
    ordinal(101)
    ordinal(111)
    ordinal(213)
