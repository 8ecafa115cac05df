def upward_crossings(VALUES, threshold):
    """Return an (index, VALUE) tuple, in order, for each VALUE above `threshold` that is the first
    or follows one that is not above it."""
    crossings = []
    for index, VALUE in enumerate(VALUES):
        if VALUE > threshold and (index == 0 or VALUES[index - 1] <= threshold):
            crossings.append((index, VALUE))
    return crossings


def rising_stretches(VALUES):
    """Cut the VALUES before each one that is smaller than the one before it, and return the pieces
    as a list of lists."""
    stretches = []
    for VALUE in VALUES:
        if not stretches or VALUE < stretches[-1][-1]:
            stretches.append([])
        stretches[-1].append(VALUE)
    return stretches


def narrowest_gap(VALUES):
    """Return the smallest difference between two unequal VALUES, or None if no two differ."""
    ordered = sorted(set(VALUES))
    if len(ordered) < 2:
        return None
    return min(ordered[index] - ordered[index - 1] for index in range(1, len(ordered)))


def compare_halves(VALUES):
    """Return the sum of the newer half of the VALUES less that of the older half. The middle VALUE
    of an odd count is in neither."""
    half = len(VALUES) // 2
    return sum(VALUES[len(VALUES) - half :]) - sum(VALUES[:half])


def last_low(VALUES):
    """Return a tuple of the smallest VALUE and how many VALUES follow its last occurrence, or None
    if there are no VALUES."""
    if not VALUES:
        return None
    lowest = min(VALUES)
    return lowest, VALUES[::-1].index(lowest)


def VALUE_trend(VALUES):
    """Return a tuple of the newest VALUE and "up", "down" or "flat", by how it compares with the
    one before it, or None if there are fewer than two VALUES."""
    if len(VALUES) < 2:
        return None
    before, newest = VALUES[-2:]
    if newest == before:
        return newest, "flat"
    return newest, "up" if newest > before else "down"
