def ordinary_RECORDS(RECORDS, maximum):
    """Drop the RECORDS whose AMOUNT is zero or above `maximum`."""
    return [RECORD for RECORD in RECORDS if 0 < RECORD["AMOUNT"] <= maximum]


def skip_RECORDS(RECORDS, skip):
    """Drop the first `skip` RECORDS."""
    return RECORDS[skip:]


def drop_minor_RECORDS(RECORDS):
    """Drop the RECORDS whose AMOUNT is less than half of the largest."""
    peak = max((RECORD["AMOUNT"] for RECORD in RECORDS), default=0)
    return [RECORD for RECORD in RECORDS if RECORD["AMOUNT"] * 2 >= peak]


def RECORDS_of_active_NAMES(RECORDS, favoured):
    """Keep only the RECORDS of those NAMES who have at least one RECORD whose GROUP is
    `favoured`."""
    active = {RECORD["NAME"] for RECORD in RECORDS if RECORD["GROUP"] == favoured}
    return [RECORD for RECORD in RECORDS if RECORD["NAME"] in active]


def RECORDS_until_goal(RECORDS, goal):
    """Take RECORDS from the start, up to and including the first one that brings their combined
    AMOUNT to `goal` or more (all, if none does)."""
    selected = []
    missing = goal
    for RECORD in RECORDS:
        selected.append(RECORD)
        missing -= RECORD["AMOUNT"]
        if missing <= 0:
            break
    return selected


def drop_large_RECORDS_of(RECORDS, excluded, minimum):
    """Drop each RECORD whose NAME is `excluded`, unless its AMOUNT is at most `minimum`."""
    return [
        RECORD for RECORD in RECORDS if RECORD["NAME"] != excluded or RECORD["AMOUNT"] <= minimum
    ]
