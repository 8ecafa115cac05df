def parse_RECORDS(lines):
    """`lines` is a list of strings, one for each RECORD, in the form "NAME,GROUP,AMOUNT". Spaces
    around a field do not count. A line is skipped unless it has exactly three fields and the last
    is all digits. The AMOUNT is an integer."""
    RECORDS = []
    for line in lines:
        fields = [field.strip() for field in line.split(",")]
        if len(fields) == 3 and fields[2].isdigit():
            RECORDS.append({"NAME": fields[0], "GROUP": fields[1], "AMOUNT": int(fields[2])})
    return RECORDS


def load_RECORDS(rows):
    """`rows` holds one (NAME, GROUP, AMOUNT) tuple for each RECORD. A row is skipped if its NAME is
    empty or its AMOUNT, otherwise an integer, is None or negative. Each GROUP is lower-cased."""
    RECORDS = []
    for NAME, GROUP, AMOUNT in rows:
        if NAME and AMOUNT is not None and AMOUNT >= 0:
            RECORDS.append({"NAME": NAME, "GROUP": GROUP.lower(), "AMOUNT": AMOUNT})
    return RECORDS


def decode_RECORDS(pairs):
    """`pairs` is a list of strings, one for each RECORD, in the form "GROUP/NAME=AMOUNT". Those
    that start with "#" are skipped. The AMOUNT is a non-negative integer, and 1 if it is left out
    (with or without the "=")."""
    RECORDS = []
    for pair in pairs:
        if pair.startswith("#"):
            continue
        path, _, digits = pair.partition("=")
        GROUP, NAME = path.split("/")
        AMOUNT = int(digits) if digits else 1
        RECORDS.append({"NAME": NAME, "GROUP": GROUP, "AMOUNT": AMOUNT})
    return RECORDS
