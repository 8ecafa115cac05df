def lift_AMOUNTS(RECORDS, floor):
    """Raise any AMOUNT below `floor` to `floor`."""
    return [{**RECORD, "AMOUNT": max(RECORD["AMOUNT"], floor)} for RECORD in RECORDS]


def truncate_AMOUNTS(RECORDS, step):
    """Round every AMOUNT down to a multiple of `step`."""
    return [{**RECORD, "AMOUNT": RECORD["AMOUNT"] - RECORD["AMOUNT"] % step} for RECORD in RECORDS]


def add_GROUP_extras(RECORDS, extras):
    """Add to each AMOUNT the number that the dict `extras` gives for its GROUP, if any."""
    return [
        {**RECORD, "AMOUNT": extras.get(RECORD["GROUP"], 0) + RECORD["AMOUNT"]}
        for RECORD in RECORDS
    ]


def triple_excess(RECORDS, cap):
    """Count the part of each AMOUNT that lies above `cap` three times instead of once."""
    adjusted = []
    for RECORD in RECORDS:
        excess = max(RECORD["AMOUNT"] - cap, 0)
        adjusted.append({**RECORD, "AMOUNT": RECORD["AMOUNT"] + 2 * excess})
    return adjusted


def relabel_small_RECORDS(RECORDS, floor):
    """Change the GROUP to "other" wherever the AMOUNT is at most `floor`."""
    return [
        {**RECORD, "GROUP": "other"} if RECORD["AMOUNT"] <= floor else RECORD for RECORD in RECORDS
    ]
