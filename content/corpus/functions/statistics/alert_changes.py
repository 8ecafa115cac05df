"""An alert starts off. It turns on once `patience` (positive) readings in a row are above `high`,
and turns off at a reading below `low`, which is at most `high`. Return an (index, "on" or "off")
tuple for each reading at which it changes.
"""


def alert_changes(readings, low, high, patience):
    changes = []
    active = False
    streak = 0
    for index, reading in enumerate(readings):
        streak = streak + 1 if reading > high else 0
        if not active and streak >= patience:
            active = True
            changes.append((index, "on"))
        elif active and reading < low:
            active = False
            changes.append((index, "off"))
    return changes


if __name__ == "__main__":
    alert_changes([1, 9, 1], 3, 7, 1)
    alert_changes([9, 9, 9], 3, 7, 2)
    alert_changes([], 3, 7, 1)
    alert_changes([7, 7], 3, 7, 1)
    alert_changes([8, 3], 3, 7, 1)
    alert_changes([8, 5, 2, 2], 3, 7, 1)
    alert_changes([9, 5, 9], 3, 7, 2)
    alert_changes([9, 9, 0, 9, 9], 3, 7, 2)
    alert_changes([1, 2], 3, 7, 1)
    alert_changes([8, 8, 5, 8, 8, 8], 3, 7, 3)
