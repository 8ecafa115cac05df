def clamp_VALUES(VALUES, minimum, maximum):
    """Raise any VALUE below `minimum` to `minimum`, and lower any above `maximum` to `maximum`."""
    return [max(minimum, min(VALUE, maximum)) for VALUE in VALUES]


def drop_spikes(VALUES, cap):
    """Drop the VALUES above `cap`."""
    return [VALUE for VALUE in VALUES if VALUE <= cap]


def debounce(VALUES, tolerance):
    """Keep the first VALUE, and each later one that differs by more than `tolerance` from the last
    one kept."""
    cleaned = []
    for VALUE in VALUES:
        if not cleaned or abs(VALUE - cleaned[-1]) > tolerance:
            cleaned.append(VALUE)
    return cleaned


def skip_warm_up(VALUES, floor):
    """Drop the VALUES that come before the first one of at least `floor` (all, if none is)."""
    first = 0
    while first < len(VALUES) and VALUES[first] < floor:
        first += 1
    return VALUES[first:]


def distinct_VALUES(VALUES):
    """Keep only the first occurrence of each VALUE."""
    return [VALUE for index, VALUE in enumerate(VALUES) if VALUE not in VALUES[:index]]


def drop_highest(VALUES):
    """Remove the first occurrence of the largest VALUE, if there are at least two VALUES."""
    cleaned = list(VALUES)
    if len(cleaned) >= 2:
        cleaned.remove(max(cleaned))
    return cleaned


def snap_VALUES(VALUES, step):
    """Round every VALUE to the nearest multiple of `step`, with halves going up."""
    return [(VALUE + step // 2) // step * step for VALUE in VALUES]


def limit_rises(VALUES, allowance):
    """Going from the oldest, lower each VALUE that is more than `allowance` above the one before it
    (as already lowered) to exactly that much above it."""
    cleaned = list(VALUES)
    for index in range(1, len(cleaned)):
        cleaned[index] = min(cleaned[index], cleaned[index - 1] + allowance)
    return cleaned
