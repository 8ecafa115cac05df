"""Parse a query string into a dict from each name to the list of its values, in order. One leading
"?" is dropped, pairs are separated by "&", and a pair is split at its first "="; without one, its
value is "". In values only, "+" stands for a space. Pairs with an empty name are ignored.
"""


def parse_query(query):
    parameters = {}
    for pair in query.removeprefix("?").split("&"):
        name, _, value = pair.partition("=")
        if not name:
            continue
        if name not in parameters:
            parameters[name] = []
        parameters[name].append(value.replace("+", " "))
    return parameters


if __name__ == "__main__":
    parse_query("a=1&b=2")
    parse_query("?q=red+hat")
    parse_query("")
    parse_query("?")
    parse_query("a=2&a=1")
    parse_query("flag")
    parse_query("a=&&b=1")
    parse_query("=x&c=3")
    parse_query("e=a=b")
    parse_query("a+b=c+d+e")
    parse_query("a=1&b=2&a=1")
