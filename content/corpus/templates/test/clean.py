def latest_VALUES(VALUES, keep):
    """Drop the VALUES that are zero, and keep at most the last `keep` of the rest."""
    positive = [VALUE for VALUE in VALUES if VALUE > 0]
    return positive[-keep:]


def trim_tail(VALUES, floor):
    """Remove VALUES from the end for as long as the last one is at most `floor`."""
    cleaned = list(VALUES)
    while cleaned and cleaned[-1] <= floor:
        cleaned.pop()
    return cleaned


def replace_spikes(VALUES, cap):
    """Replace each VALUE above `cap` with the latest earlier one that is not (0 if none)."""
    cleaned = []
    trusted = 0
    for VALUE in VALUES:
        if VALUE <= cap:
            trusted = VALUE
        cleaned.append(trusted)
    return cleaned


def thin_VALUES(VALUES, repeats):
    """Keep only the first `repeats` occurrences of each VALUE."""
    return [VALUE for index, VALUE in enumerate(VALUES) if VALUES[:index].count(VALUE) < repeats]
