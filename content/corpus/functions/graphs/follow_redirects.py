"""Follow `redirects`, a dict from a path to its target, from `path` until a path has no redirect.
Return a tuple of that path and the number of hops, or None if it takes more than `max_hops` hops,
as any loop does.
"""


def follow_redirects(redirects, path, max_hops):
    current = path
    hops = 0
    while current in redirects:
        if hops >= max_hops:
            return None
        current = redirects[current]
        hops += 1
    return current, hops


if __name__ == "__main__":
    follow_redirects({"/a": "/b"}, "/a", 5)
    follow_redirects({"/a": "/b", "/b": "/c"}, "/a", 5)
    follow_redirects({}, "/a", 0)
    follow_redirects({"/a": "/b"}, "/a", 0)
    follow_redirects({"/a": "/b"}, "/a", 1)
    follow_redirects({"/a": "/b", "/b": "/c"}, "/a", 1)
    follow_redirects({"/a": "/b", "/b": "/c"}, "/a", 2)
    follow_redirects({"/a": "/a"}, "/a", 3)
    follow_redirects({"/a": "/b", "/b": "/a"}, "/b", 9)
    follow_redirects({"/a": "/b"}, "/b", 3)
