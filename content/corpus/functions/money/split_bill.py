"""Split `cents` (not negative) among `people` as evenly as possible and return the list of shares,
larger ones first. Return an empty list if `people` is not positive.
"""


def split_bill(cents, people):
    if people <= 0:
        return []
    share, extra = divmod(cents, people)
    return [share + 1 if index < extra else share for index in range(people)]


if __name__ == "__main__":
    split_bill(100, 3)
    split_bill(100, 4)
    split_bill(101, 3)
    split_bill(0, 2)
    split_bill(2, 5)
    split_bill(7, 1)
    split_bill(50, 0)
    split_bill(50, -1)
    split_bill(999, 2)
    split_bill(11, 6)
