"""Each cookie is a (name, domain, path, expires) tuple. Return the names of those to send to `host`
and `path` at time `now`, longest cookie path first and ties in their original order. The host must
be the domain or end in "." and the domain. The path must be the cookie's path or lie under it, a
cookie path "/a" covering "/a/b" but not "/ab". `expires` must be None or later than `now`.
"""


def domain_matches(host, domain):
    return host == domain or host.endswith("." + domain)


def path_matches(path, prefix):
    return path == prefix or path.startswith(prefix.rstrip("/") + "/")


def is_live(expires, now):
    return expires is None or expires > now


def cookies_to_send(cookies, host, path, now):
    matching = [
        (name, prefix)
        for name, domain, prefix, expires in cookies
        if domain_matches(host, domain) and path_matches(path, prefix) and is_live(expires, now)
    ]
    return [name for name, _ in sorted(matching, key=lambda cookie: -len(cookie[1]))]


if __name__ == "__main__":
    cookies_to_send([("id", "a.test", "/", None)], "a.test", "/x", 5)
    cookies_to_send([("id", "a.test", "/", None)], "b.test", "/", 5)
    cookies_to_send([], "a.test", "/", 0)
    cookies_to_send([("id", "a.test", "/", 6)], "w.a.test", "/", 5)
    cookies_to_send([("id", "a.test", "/", 5)], "a.test", "/", 5)
    cookies_to_send([("id", "a.test", "/", 0)], "a.test", "/", 5)
    cookies_to_send([("id", "a.test", "/", None)], "aa.test", "/", 5)
    cookies_to_send([("id", "w.a.test", "/", None)], "a.test", "/", 5)
    cookies_to_send([("id", "t", "/a", None)], "t", "/ab", 5)
    cookies_to_send([("id", "t", "/a", None)], "t", "/a", 5)
    cookies_to_send([("x", "t", "/", 9), ("y", "t", "/a", 9)], "t", "/a/b", 5)
    cookies_to_send([("y", "t", "/", 9), ("x", "t", "/", 9)], "t", "/", 5)
