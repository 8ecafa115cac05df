def longest_high_run(VALUES, threshold):
    """Return the length of the longest run of consecutive VALUES of at least `threshold`, or 0 if
    there is none."""
    longest = 0
    streak = 0
    for VALUE in VALUES:
        streak = streak + 1 if VALUE >= threshold else 0
        longest = max(longest, streak)
    return longest


def VALUE_peaks(VALUES):
    """Return an (index, VALUE) tuple, in order, for each VALUE that has two neighbours and is
    greater than both."""
    return [
        (index, VALUES[index])
        for index in range(1, len(VALUES) - 1)
        if VALUES[index - 1] < VALUES[index] and VALUES[index] > VALUES[index + 1]
    ]


def worst_drop(VALUES):
    """Return the largest fall from a VALUE to any later one, or 0 if there is no fall."""
    worst = 0
    highest = 0
    for VALUE in VALUES:
        highest = max(highest, VALUE)
        worst = max(worst, highest - VALUE)
    return worst


def VALUE_summary(VALUES):
    """Return a tuple of the smallest VALUE, the mean rounded down and the largest, or None if there
    are no VALUES."""
    if not VALUES:
        return None
    return min(VALUES), sum(VALUES) // len(VALUES), max(VALUES)


def reach_goal(VALUES, goal):
    """Return a tuple of the index at which the running sum of the VALUES is first at least `goal`
    and that sum, or None if it never is."""
    reached = 0
    for index, VALUE in enumerate(VALUES):
        reached += VALUE
        if reached >= goal:
            return index, reached
    return None


def VALUE_runs(VALUES):
    """Return a [VALUE, length] list for each run of equal consecutive VALUES, in order."""
    runs = []
    for VALUE in VALUES:
        if runs and runs[-1][0] == VALUE:
            runs[-1][1] += 1
        else:
            runs.append([VALUE, 1])
    return runs


def highest_VALUES(VALUES, limit):
    """Return a list of at most `limit` of the largest VALUES, largest first, repeats included."""
    return sorted(VALUES, reverse=True)[:limit]


def commonest_VALUE(VALUES):
    """Return a tuple of the most frequent VALUE (the smallest on a tie) and how often it occurs, or
    None if there are no VALUES."""
    if not VALUES:
        return None
    commonest = max(sorted(VALUES), key=VALUES.count)
    return commonest, VALUES.count(commonest)


def VALUE_shares(VALUES):
    """Return a list of each VALUE as a percentage of the largest, rounded down, or an empty list if
    no VALUE is positive."""
    largest = max(VALUES, default=0)
    if largest == 0:
        return []
    return [VALUE * 100 // largest for VALUE in VALUES]


def VALUE_records(VALUES):
    """Return the list of the VALUES that are greater than all earlier ones, the first included."""
    records = []
    for VALUE in VALUES:
        if not records or VALUE > records[-1]:
            records.append(VALUE)
    return records


def weighted_VALUE(VALUES):
    """Return the weighted mean of the VALUES, rounded down, where the oldest has weight 1, the next
    2 and so on. Return None if there are no VALUES."""
    if not VALUES:
        return None
    weighted = sum(weight * VALUE for weight, VALUE in enumerate(VALUES, 1))
    return weighted // sum(range(1, len(VALUES) + 1))
