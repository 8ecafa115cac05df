def changes_in(VALUES, lag):
    """Replace each VALUE with its absolute difference from the one `lag` places before it, dropping
    those that have none."""
    return [abs(VALUES[index] - VALUES[index - lag]) for index in range(lag, len(VALUES))]


def window_sums(VALUES, width):
    """Replace the VALUES with the sum of every run of exactly `width` consecutive ones."""
    return [sum(VALUES[start : start + width]) for start in range(len(VALUES) - width + 1)]


def running_peaks(VALUES):
    """Replace each VALUE with the largest so far, itself included."""
    series = []
    peak = 0
    for VALUE in VALUES:
        peak = max(peak, VALUE)
        series.append(peak)
    return series


def smooth_VALUES(VALUES):
    """Going from the oldest, replace each VALUE but the first with the mean, rounded down, of
    itself and the one before it (as already replaced)."""
    series = list(VALUES)
    for index in range(1, len(series)):
        series[index] = (series[index - 1] + series[index]) // 2
    return series


def block_peaks(VALUES, size):
    """Cut the VALUES into consecutive blocks of `size` (the last may be smaller), and keep only the
    largest of each block."""
    return [max(VALUES[start : start + size]) for start in range(0, len(VALUES), size)]


def above_lowest(VALUES):
    """Subtract the smallest VALUE from every VALUE."""
    baseline = min(VALUES, default=0)
    return [VALUE - baseline for VALUE in VALUES]


def carry_over(VALUES, capacity):
    """Going from the oldest, add to each VALUE what was carried from the one before, and then carry
    on whatever exceeds `capacity`, so that at most `capacity` remains in its place."""
    series = []
    backlog = 0
    for VALUE in VALUES:
        served = min(backlog + VALUE, capacity)
        backlog += VALUE - served
        series.append(served)
    return series
