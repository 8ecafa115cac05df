"""Convert an ASCII camel-case name to lower-case snake case. An underscore goes before each
capital, other than the first character, that follows a lower-case letter or a digit, or that is
followed by a lower-case letter. So "parseHTTPReply" becomes "parse_http_reply".
"""


def to_snake_case(name):
    pieces = []
    for index, char in enumerate(name):
        if index > 0 and char.isupper():
            before = name[index - 1]
            after = name[index + 1 : index + 2]
            if before.islower() or before.isdigit() or after.islower():
                pieces.append("_")
        pieces.append(char.lower())
    return "".join(pieces)


if __name__ == "__main__":
    to_snake_case("userName")
    to_snake_case("parseHTTPReply")
    to_snake_case("UserName")
    to_snake_case("")
    to_snake_case("plain")
    to_snake_case("URL")
    to_snake_case("userID")
    to_snake_case("utf8BOM")
    to_snake_case("aB")
    to_snake_case("XRay")
    to_snake_case("toA")
    to_snake_case("ABcD")
