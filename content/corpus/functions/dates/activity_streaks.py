"""Given the day numbers on which a user was active (in any order, possibly repeated, none after
`today`), return a tuple of the longest run of consecutive days and the current run. The current run
is the one that ends today or yesterday, or 0 if there is none.
"""


def activity_streaks(days, today):
    longest = 0
    run = 0
    previous = None
    for day in sorted(set(days)):
        run = run + 1 if previous == day - 1 else 1
        longest = max(longest, run)
        previous = day
    if previous is None or today - previous > 1:
        return longest, 0
    return longest, run


if __name__ == "__main__":
    activity_streaks([1, 2, 3], 3)
    activity_streaks([1, 2, 3, 7], 7)
    activity_streaks([], 5)
    activity_streaks([4], 5)
    activity_streaks([4], 6)
    activity_streaks([3, 1, 2], 4)
    activity_streaks([1, 2, 2, 3], 3)
    activity_streaks([1, 3, 5], 5)
    activity_streaks([1, 2, 5, 6, 7], 20)
    activity_streaks([0, 1], 1)
    activity_streaks([9, 8, 2, 3, 4], 10)
    activity_streaks([1, 2, 3, 7], 14)
    activity_streaks([9, 8, 7, 2], 10)
