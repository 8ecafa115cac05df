"""Normalize an absolute "/"-separated path. Empty and "." parts are dropped, and ".." removes the
part before it. The result starts with "/" and has no trailing slash unless it is the root. Return
None if the path does not start with "/" or climbs above the root at any point.
"""


def normalize_path(path):
    if not path.startswith("/"):
        return None
    parts = []
    for part in path.split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts)


if __name__ == "__main__":
    normalize_path("/a/b/../c")
    normalize_path("/a//b/")
    normalize_path("/")
    normalize_path("")
    normalize_path("a/b")
    normalize_path("/..")
    normalize_path("/a/..")
    normalize_path("/a/../../a")
    normalize_path("/./a/.")
    normalize_path("/a/.../b")
    normalize_path("/a/b/c/../../d")
    normalize_path("/.git")
