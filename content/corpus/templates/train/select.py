def drop_small_RECORDS(RECORDS, minimum):
    """Drop the RECORDS whose AMOUNT is below `minimum`."""
    return [RECORD for RECORD in RECORDS if RECORD["AMOUNT"] >= minimum]


def RECORDS_in_range(RECORDS, minimum, maximum):
    """Keep only the RECORDS whose AMOUNT is from `minimum` to `maximum`, both included."""
    return [RECORD for RECORD in RECORDS if minimum <= RECORD["AMOUNT"] <= maximum]


def RECORDS_in_GROUPS(RECORDS, wanted):
    """Keep only the RECORDS whose GROUP is in the list `wanted`."""
    return [RECORD for RECORD in RECORDS if RECORD["GROUP"] in wanted]


def without_NAME(RECORDS, excluded):
    """Drop the RECORDS whose NAME is `excluded`."""
    return [RECORD for RECORD in RECORDS if RECORD["NAME"] != excluded]


def notable_RECORDS(RECORDS, favoured, minimum):
    """Keep the RECORDS whose GROUP is `favoured`, and any others whose AMOUNT is above
    `minimum`."""
    return [
        RECORD for RECORD in RECORDS if RECORD["GROUP"] == favoured or RECORD["AMOUNT"] > minimum
    ]


def recent_RECORDS(RECORDS, keep):
    """Keep only the last `keep` RECORDS (all, if there are fewer)."""
    return RECORDS[max(len(RECORDS) - keep, 0) :]


def RECORDS_within_budget(RECORDS, budget):
    """Take RECORDS from the start, stopping before the first one that would bring their combined
    AMOUNT above `budget`."""
    selected = []
    spent = 0
    for RECORD in RECORDS:
        spent += RECORD["AMOUNT"]
        if spent > budget:
            break
        selected.append(RECORD)
    return selected


def RECORDS_of_busy_GROUPS(RECORDS, repeats):
    """Keep only the RECORDS whose GROUP occurs at least `repeats` times."""
    GROUPS = [RECORD["GROUP"] for RECORD in RECORDS]
    return [RECORD for RECORD in RECORDS if GROUPS.count(RECORD["GROUP"]) >= repeats]


def at_least_average(RECORDS):
    """Keep only the RECORDS whose AMOUNT is at least the mean AMOUNT."""
    combined = sum(RECORD["AMOUNT"] for RECORD in RECORDS)
    return [RECORD for RECORD in RECORDS if RECORD["AMOUNT"] * len(RECORDS) >= combined]


def limit_per_NAME(RECORDS, quota):
    """Keep only each NAME's first `quota` RECORDS, in their original order."""
    selected = []
    taken = {}
    for RECORD in RECORDS:
        NAME = RECORD["NAME"]
        taken[NAME] = taken.get(NAME, 0) + 1
        if taken[NAME] <= quota:
            selected.append(RECORD)
    return selected
