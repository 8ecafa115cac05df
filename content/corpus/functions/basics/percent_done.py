"""Return `done` as a whole percentage of `total`, rounded down and never above 100. Neither is
negative, and a `total` of 0 counts as 100 percent done.
"""


def percent_done(done, total):
    if total == 0:
        return 100
    return min(done * 100 // total, 100)


if __name__ == "__main__":
    percent_done(1, 4)
    percent_done(2, 3)
    percent_done(0, 5)
    percent_done(5, 5)
    percent_done(7, 5)
    percent_done(0, 0)
    percent_done(3, 0)
    percent_done(1, 1)
    percent_done(0, 1)
    percent_done(199, 200)
    percent_done(1, 300)
