def largest_first(RECORDS):
    """Sort the RECORDS by AMOUNT, largest first, keeping the order of ties."""
    return sorted(RECORDS, key=lambda RECORD: RECORD["AMOUNT"], reverse=True)


def sort_by_GROUP(RECORDS):
    """Sort the RECORDS alphabetically by GROUP and then by NAME, keeping the order of ties."""
    return sorted(RECORDS, key=lambda RECORD: (RECORD["GROUP"], RECORD["NAME"]))


def first_per_NAME(RECORDS):
    """Drop every RECORD whose NAME has already appeared."""
    arranged = []
    seen = set()
    for RECORD in RECORDS:
        if RECORD["NAME"] not in seen:
            seen.add(RECORD["NAME"])
            arranged.append(RECORD)
    return arranged


def best_per_NAME(RECORDS):
    """Keep only each NAME's RECORD with the largest AMOUNT (the earliest on a tie), ordered by
    where each NAME first appears."""
    best = {}
    for RECORD in RECORDS:
        NAME = RECORD["NAME"]
        if NAME not in best or RECORD["AMOUNT"] > best[NAME]["AMOUNT"]:
            best[NAME] = RECORD
    return list(best.values())


def merge_duplicates(RECORDS):
    """Merge RECORDS that share both NAME and GROUP into the first of them, adding up their
    AMOUNTS."""
    merged = {}
    for RECORD in RECORDS:
        key = (RECORD["NAME"], RECORD["GROUP"])
        if key in merged:
            merged[key]["AMOUNT"] += RECORD["AMOUNT"]
        else:
            merged[key] = dict(RECORD)
    return list(merged.values())


def collapse_runs(RECORDS):
    """Keep only the first of each run of consecutive RECORDS with the same NAME."""
    arranged = []
    for RECORD in RECORDS:
        if not arranged or arranged[-1]["NAME"] != RECORD["NAME"]:
            arranged.append(RECORD)
    return arranged


def promote_GROUP(RECORDS, favoured):
    """Move the RECORDS whose GROUP is `favoured` to the front, otherwise keeping the order."""
    front = [RECORD for RECORD in RECORDS if RECORD["GROUP"] == favoured]
    back = [RECORD for RECORD in RECORDS if RECORD["GROUP"] != favoured]
    return front + back


def smallest_RECORDS(RECORDS, keep):
    """Sort the RECORDS by AMOUNT, smallest first (ties keep their order), and keep at most the
    first `keep`."""
    return sorted(RECORDS, key=lambda RECORD: RECORD["AMOUNT"])[:keep]


def rotate_RECORDS(RECORDS, skip):
    """Move the first `skip` RECORDS (all, if there are fewer) to the end, in their order."""
    return RECORDS[skip:] + RECORDS[:skip]
