def peak_AMOUNT_by_GROUP(RECORDS):
    """Return a dict from each GROUP present to its largest AMOUNT."""
    peaks = {}
    for RECORD in RECORDS:
        peaks[RECORD["GROUP"]] = max(peaks.get(RECORD["GROUP"], 0), RECORD["AMOUNT"])
    return peaks


def AMOUNT_overview(RECORDS):
    """Return a tuple of the number of RECORDS, the smallest AMOUNT and the sum of the AMOUNTS, or
    None if there are no RECORDS."""
    AMOUNTS = [RECORD["AMOUNT"] for RECORD in RECORDS]
    if not AMOUNTS:
        return None
    return len(AMOUNTS), min(AMOUNTS), sum(AMOUNTS)


def rank_RECORDS(RECORDS):
    """Return, for each RECORD in order, a tuple of its NAME and its rank: one more than the number
    of RECORDS with a larger AMOUNT."""
    return [
        (RECORD["NAME"], 1 + sum(other["AMOUNT"] > RECORD["AMOUNT"] for other in RECORDS))
        for RECORD in RECORDS
    ]


def nth_largest_AMOUNT(RECORDS, rank):
    """Return the distinct AMOUNT in place `rank`, where 1 is the largest, or None if there are too
    few distinct AMOUNTS."""
    distinct = sorted({RECORD["AMOUNT"] for RECORD in RECORDS}, reverse=True)
    if rank > len(distinct):
        return None
    return distinct[rank - 1]


def preview_RECORDS(RECORDS, limit):
    """Return a list with the string "GROUP:AMOUNT" for each of the first `limit` RECORDS, followed
    by "+N more" if N RECORDS, at least one, were left out."""
    labels = [f"{RECORD['GROUP']}:{RECORD['AMOUNT']}" for RECORD in RECORDS[:limit]]
    hidden = len(RECORDS) - limit
    if hidden > 0:
        labels.append(f"+{hidden} more")
    return labels


def pack_AMOUNTS(RECORDS, capacity):
    """Pack the AMOUNTS, in order, into a list of lists and return it: each joins the last list if
    that list's sum then stays within `capacity`, and otherwise starts a new one."""
    packs = []
    for RECORD in RECORDS:
        if packs and sum(packs[-1]) + RECORD["AMOUNT"] <= capacity:
            packs[-1].append(RECORD["AMOUNT"])
        else:
            packs.append([RECORD["AMOUNT"]])
    return packs


def AMOUNT_gaps(RECORDS):
    """Return, for each RECORD in order, a tuple of its GROUP and how far its AMOUNT falls short of
    the largest."""
    highest = max((RECORD["AMOUNT"] for RECORD in RECORDS), default=0)
    return [(RECORD["GROUP"], highest - RECORD["AMOUNT"]) for RECORD in RECORDS]


def allocate_AMOUNTS(RECORDS, budget):
    """Share out `budget` in order, giving each RECORD its full AMOUNT or else whatever is left, and
    return the list of what each RECORD gets."""
    grants = []
    left = budget
    for RECORD in RECORDS:
        grant = min(RECORD["AMOUNT"], left)
        grants.append(grant)
        left -= grant
    return grants


def flag_RECORDS(RECORDS, threshold):
    """Return, for each RECORD in order, a tuple of its NAME and "high" if its AMOUNT is above
    `threshold`, or else "low"."""
    return [
        (RECORD["NAME"], "high" if RECORD["AMOUNT"] > threshold else "low") for RECORD in RECORDS
    ]
