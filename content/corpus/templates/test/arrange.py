def latest_per_NAME(RECORDS):
    """Keep only each NAME's last RECORD, and order these alphabetically by NAME."""
    latest = {RECORD["NAME"]: RECORD for RECORD in RECORDS}
    return [latest[NAME] for NAME in sorted(latest)]


def sort_by_NAME(RECORDS):
    """Sort the RECORDS alphabetically by NAME and then by AMOUNT, largest first, keeping the order
    of ties."""
    return sorted(RECORDS, key=lambda RECORD: (RECORD["NAME"], -RECORD["AMOUNT"]))


def newest_first(RECORDS, keep):
    """Reverse the order of the RECORDS and keep at most the first `keep` of the result."""
    return list(reversed(RECORDS))[:keep]


def join_neighbours(RECORDS):
    """Merge each run of consecutive RECORDS with the same GROUP into its first RECORD, adding up
    their AMOUNTS."""
    arranged = []
    for RECORD in RECORDS:
        if arranged and arranged[-1]["GROUP"] == RECORD["GROUP"]:
            arranged[-1]["AMOUNT"] += RECORD["AMOUNT"]
        else:
            arranged.append(dict(RECORD))
    return arranged


def trim_smallest(RECORDS):
    """Sort the RECORDS by AMOUNT, smallest first (ties keep their order), and drop the first if
    there are more than two."""
    ascending = sorted(RECORDS, key=lambda RECORD: RECORD["AMOUNT"])
    return ascending[1:] if len(ascending) > 2 else ascending
