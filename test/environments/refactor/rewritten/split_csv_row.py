def split_csv_row(line):
    if line.count('"') % 2:
        return None
    fields = [""]
    in_quotes = False
    for char in line:
        if char == '"':
            in_quotes ^= True
        elif char == "," and not in_quotes:
            fields.append("")
        else:
            fields[-1] += char
    return list(map(str.strip, fields))
