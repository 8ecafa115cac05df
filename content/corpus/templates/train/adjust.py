def cap_AMOUNTS(RECORDS, cap):
    """Lower any AMOUNT above `cap` to `cap`."""
    return [{**RECORD, "AMOUNT": min(RECORD["AMOUNT"], cap)} for RECORD in RECORDS]


def pad_AMOUNTS(RECORDS, fee):
    """Add `fee` to every AMOUNT."""
    return [{**RECORD, "AMOUNT": RECORD["AMOUNT"] + fee} for RECORD in RECORDS]


def reduce_AMOUNTS(RECORDS, percent):
    """Reduce every AMOUNT by `percent` percent, rounding the new AMOUNT down."""
    return [{**RECORD, "AMOUNT": RECORD["AMOUNT"] * (100 - percent) // 100} for RECORD in RECORDS]


def round_up_AMOUNTS(RECORDS, step):
    """Round every AMOUNT up to a multiple of `step`."""
    return [
        {**RECORD, "AMOUNT": (RECORD["AMOUNT"] + step - 1) // step * step} for RECORD in RECORDS
    ]


def scale_by_GROUP(RECORDS, factors):
    """Multiply each AMOUNT by the number that the dict `factors` gives for its GROUP, if any."""
    return [
        {**RECORD, "AMOUNT": RECORD["AMOUNT"] * factors.get(RECORD["GROUP"], 1)}
        for RECORD in RECORDS
    ]


def deduct_allowance(RECORDS, allowance):
    """Subtract `allowance` from every AMOUNT, never going below zero."""
    return [{**RECORD, "AMOUNT": max(RECORD["AMOUNT"] - allowance, 0)} for RECORD in RECORDS]


def double_GROUP(RECORDS, chosen):
    """Double the AMOUNT of the RECORDS whose GROUP is `chosen`."""
    adjusted = []
    for RECORD in RECORDS:
        multiplier = 2 if RECORD["GROUP"] == chosen else 1
        adjusted.append({**RECORD, "AMOUNT": RECORD["AMOUNT"] * multiplier})
    return adjusted


def halve_repeats(RECORDS):
    """Halve the AMOUNT, rounding down, of every RECORD but the first of each NAME."""
    adjusted = []
    known = set()
    for RECORD in RECORDS:
        divisor = 2 if RECORD["NAME"] in known else 1
        adjusted.append({**RECORD, "AMOUNT": RECORD["AMOUNT"] // divisor})
        known.add(RECORD["NAME"])
    return adjusted


def accumulate_by_GROUP(RECORDS):
    """Replace each AMOUNT with the running total for its GROUP, that RECORD included."""
    adjusted = []
    running = {}
    for RECORD in RECORDS:
        GROUP = RECORD["GROUP"]
        running[GROUP] = running.get(GROUP, 0) + RECORD["AMOUNT"]
        adjusted.append({**RECORD, "AMOUNT": running[GROUP]})
    return adjusted
