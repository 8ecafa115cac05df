def total_AMOUNT(RECORDS):
    """Return the sum of the AMOUNTS, or 0 if there are none."""
    return sum(RECORD["AMOUNT"] for RECORD in RECORDS)


def AMOUNT_by_GROUP(RECORDS):
    """Return a dict from each GROUP present to the sum of its AMOUNTS."""
    totals = {}
    for RECORD in RECORDS:
        totals[RECORD["GROUP"]] = totals.get(RECORD["GROUP"], 0) + RECORD["AMOUNT"]
    return totals


def mean_AMOUNT(RECORDS):
    """Return the mean AMOUNT rounded down to an integer, or None if there are no RECORDS."""
    if not RECORDS:
        return None
    return sum(RECORD["AMOUNT"] for RECORD in RECORDS) // len(RECORDS)


def top_RECORDS(RECORDS, limit):
    """Return (NAME, AMOUNT) tuples for at most `limit` RECORDS: the largest AMOUNTS first, and ties
    alphabetically by NAME."""
    ranked = sorted(RECORDS, key=lambda RECORD: (-RECORD["AMOUNT"], RECORD["NAME"]))
    return [(RECORD["NAME"], RECORD["AMOUNT"]) for RECORD in ranked[:limit]]


def RECORD_page(RECORDS, page, per_page):
    """Return the (NAME, AMOUNT) tuples of the RECORDS on page number `page`, counting from 1, with
    `per_page` RECORDS to a page. A page past the end is empty."""
    start = (page - 1) * per_page
    return [(RECORD["NAME"], RECORD["AMOUNT"]) for RECORD in RECORDS[start : start + per_page]]


def list_RECORDS(RECORDS):
    """Return one string for each RECORD, in the form "1. NAME: AMOUNT", numbered from 1."""
    return [
        f"{number}. {RECORD['NAME']}: {RECORD['AMOUNT']}"
        for number, RECORD in enumerate(RECORDS, 1)
    ]


def AMOUNT_spread(RECORDS):
    """Return the gap between the largest and the smallest AMOUNT, or 0 if there are none."""
    AMOUNTS = [RECORD["AMOUNT"] for RECORD in RECORDS]
    if not AMOUNTS:
        return 0
    return max(AMOUNTS) - min(AMOUNTS)


def leading_NAME(RECORDS):
    """Return the NAME whose AMOUNTS add up to the most (the alphabetically first on a tie) and that
    sum as a tuple, or None if there are no RECORDS."""
    totals = {}
    for RECORD in RECORDS:
        totals[RECORD["NAME"]] = totals.get(RECORD["NAME"], 0) + RECORD["AMOUNT"]
    if not totals:
        return None
    leader = max(sorted(totals), key=totals.get)
    return leader, totals[leader]


def split_AMOUNTS(RECORDS, threshold):
    """Return a tuple of two lists, both in order: the AMOUNTS below `threshold`, and the rest."""
    below = [RECORD["AMOUNT"] for RECORD in RECORDS if RECORD["AMOUNT"] < threshold]
    rest = [RECORD["AMOUNT"] for RECORD in RECORDS if RECORD["AMOUNT"] >= threshold]
    return below, rest


def running_AMOUNT(RECORDS):
    """Return, for each RECORD in order, a tuple of its NAME and the sum of all AMOUNTS up to and
    including its own."""
    history = []
    so_far = 0
    for RECORD in RECORDS:
        so_far += RECORD["AMOUNT"]
        history.append((RECORD["NAME"], so_far))
    return history


def batch_AMOUNTS(RECORDS, size):
    """Cut the RECORDS into consecutive batches of `size` (the last may be smaller) and return the
    list of each batch's total AMOUNT."""
    AMOUNTS = [RECORD["AMOUNT"] for RECORD in RECORDS]
    return [sum(AMOUNTS[start : start + size]) for start in range(0, len(AMOUNTS), size)]


def median_AMOUNT(RECORDS):
    """Return the median AMOUNT (for an even count, the mean of the middle two), or None if there
    are no RECORDS."""
    AMOUNTS = sorted(RECORD["AMOUNT"] for RECORD in RECORDS)
    if not AMOUNTS:
        return None
    middle = len(AMOUNTS) // 2
    if len(AMOUNTS) % 2 == 1:
        return AMOUNTS[middle]
    return (AMOUNTS[middle - 1] + AMOUNTS[middle]) / 2


def AMOUNTS_by_NAME(RECORDS):
    """Return a dict from each NAME present to the list of that NAME's AMOUNTS, in order."""
    grouped = {}
    for RECORD in RECORDS:
        grouped.setdefault(RECORD["NAME"], []).append(RECORD["AMOUNT"])
    return grouped


def closest_RECORD(RECORDS, target):
    """Return the (NAME, AMOUNT) tuple of the RECORD whose AMOUNT is closest to `target` (the
    earliest on a tie), or None if there are no RECORDS."""
    if not RECORDS:
        return None
    closest = min(RECORDS, key=lambda RECORD: abs(RECORD["AMOUNT"] - target))
    return closest["NAME"], closest["AMOUNT"]


def AMOUNT_shares(RECORDS):
    """Return the list of each RECORD's percentage of the total AMOUNT, rounded down, or an empty
    list if the total is 0."""
    total = sum(RECORD["AMOUNT"] for RECORD in RECORDS)
    if total == 0:
        return []
    return [RECORD["AMOUNT"] * 100 // total for RECORD in RECORDS]


def AMOUNT_histogram(RECORDS, span):
    """Return a dict that counts the RECORDS in each band of AMOUNTS. Bands are `span` wide, start
    at 0 and are keyed by their lowest value; empty ones are left out."""
    bands = {}
    for RECORD in RECORDS:
        band = RECORD["AMOUNT"] // span * span
        bands[band] = bands.get(band, 0) + 1
    return bands
