def scan_RECORDS(columns):
    """`columns` is a list of strings, one for each RECORD, giving its AMOUNT, GROUP and NAME in
    that order, separated by any amount of white space. A string is skipped if it has fewer than
    three words or the first is not all digits. The AMOUNT is an integer."""
    RECORDS = []
    for text in columns:
        words = text.split()
        if len(words) < 3 or not words[0].isdigit():
            continue
        RECORDS.append({"NAME": words[2], "GROUP": words[1], "AMOUNT": int(words[0])})
    return RECORDS


def complete_RECORDS(drafts):
    """`drafts` is a list of RECORDS: dicts with the strings "NAME" and "GROUP" and the integer
    "AMOUNT". Any AMOUNT that is missing, None or negative counts as 0. Each NAME is stripped of
    surrounding spaces, and becomes "unknown" if it is empty."""
    RECORDS = []
    for draft in drafts:
        NAME = draft["NAME"].strip() or "unknown"
        AMOUNT = max(draft.get("AMOUNT") or 0, 0)
        RECORDS.append({**draft, "NAME": NAME, "AMOUNT": AMOUNT})
    return RECORDS
