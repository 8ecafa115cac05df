"""Match `path` against a route `pattern`, both split into "/"-separated parts after slashes at
either end are dropped. They must have equally many parts. A pattern part ":name" captures any
non-empty part under that name, and other parts must be equal. Return the dict of captures, or None
if there is no match.
"""


def match_route(pattern, path):
    expected_parts = pattern.strip("/").split("/")
    actual_parts = path.strip("/").split("/")
    if len(expected_parts) != len(actual_parts):
        return None
    captures = {}
    for expected, actual in zip(expected_parts, actual_parts, strict=True):
        if expected.startswith(":") and actual:
            captures[expected[1:]] = actual
        elif expected != actual:
            return None
    return captures


if __name__ == "__main__":
    match_route("/users/:id", "/users/7")
    match_route("/users/:id", "/teams/7")
    match_route("/about", "/about/")
    match_route("/", "/")
    match_route("/users/:id", "/users")
    match_route("/users", "/users/7")
    match_route("/:a/:b", "/x/y")
    match_route("/a/:b/c", "/a//c")
    match_route("/:id/edit", "/7/view")
    match_route("/:id", "/")
    match_route("a/:b/", "/a/1")
    match_route("/:a/:b", "/x/x")
    match_route("/a/:b", "/a/1/2/3")
