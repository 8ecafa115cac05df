"""Given the distinct day numbers of backups, in any order, return those to delete, ascending. Keep
the `daily` newest backups. Also keep the newest backup of each of the `weekly` newest weeks that
have one, where week 0 is days 0 to 6, week 1 is days 7 to 13, and so on. The list is left
unchanged.
"""


def week_of(day):
    return day // 7


def newest_per_week(newest_first):
    chosen = []
    for day in newest_first:
        if not chosen or week_of(day) != week_of(chosen[-1]):
            chosen.append(day)
    return chosen


def backups_to_delete(days, daily, weekly):
    newest_first = sorted(days, reverse=True)
    kept = newest_first[:daily] + newest_per_week(newest_first)[:weekly]
    return [day for day in reversed(newest_first) if day not in kept]


if __name__ == "__main__":
    backups_to_delete([1, 2, 3, 4], 2, 0)
    backups_to_delete([1, 5, 8, 12, 15], 1, 2)
    backups_to_delete([], 1, 1)
    backups_to_delete([3, 1, 2], 0, 0)
    backups_to_delete([6, 7], 0, 2)
    backups_to_delete([7, 13], 0, 2)
    backups_to_delete([0, 6, 7, 8], 0, 5)
    backups_to_delete([30, 2, 29, 3, 16], 1, 3)
    backups_to_delete([4, 9], 5, 0)
    backups_to_delete([13, 14, 20, 21], 2, 1)
