def trailing_means(VALUES, width):
    """Replace each VALUE with the mean, rounded down, of the last `width` VALUES up to and
    including it (all so far, if there are fewer)."""
    series = []
    for end in range(1, len(VALUES) + 1):
        window = VALUES[max(end - width, 0) : end]
        series.append(sum(window) // len(window))
    return series


def rises_in(VALUES):
    """Replace each VALUE with how far it is above the one before it (0 if it is not above), and
    drop the first."""
    return [max(VALUES[index + 1] - VALUES[index], 0) for index in range(len(VALUES) - 1)]


def remaining_totals(VALUES):
    """Replace each VALUE with the sum of itself and all later ones."""
    series = []
    ahead = sum(VALUES)
    for VALUE in VALUES:
        series.append(ahead)
        ahead -= VALUE
    return series


def distances_from(VALUES, target):
    """Replace each VALUE with its absolute difference from `target`."""
    return [abs(VALUE - target) for VALUE in VALUES]
