"""Split a line at the commas that are not between double quotes, and return the fields with all
quote characters removed and surrounding spaces stripped. An empty line is one empty field. Return
None if a quote is left open.
"""


def split_csv_row(line):
    fields = []
    current = ""
    quoted = False
    for char in line:
        if char == '"':
            quoted = not quoted
        elif char == "," and not quoted:
            fields.append(current)
            current = ""
        else:
            current += char
    if quoted:
        return None
    fields.append(current)
    return [field.strip() for field in fields]


if __name__ == "__main__":
    split_csv_row("a,b,c")
    split_csv_row('a,"b,c",d')
    split_csv_row("")
    split_csv_row("one")
    split_csv_row("a,,b")
    split_csv_row("a,")
    split_csv_row(",a")
    split_csv_row(" a , b ")
    split_csv_row('"open,b')
    split_csv_row('"",x')
    split_csv_row('"a,b","c,d"')
    split_csv_row('" x ",y')
