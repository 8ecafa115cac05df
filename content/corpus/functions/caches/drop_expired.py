"""`entries` maps a key to the time it was stored. Return a new dict of the entries still alive at
`now`: an entry expires as soon as its age reaches `ttl`. A `ttl` of 0 means that nothing ever
expires.
"""


def drop_expired(entries, now, ttl):
    if ttl == 0:
        return dict(entries)
    return {key: stored for key, stored in entries.items() if now - stored < ttl}


if __name__ == "__main__":
    drop_expired({"a": 1, "b": 8}, 10, 5)
    drop_expired({"a": 5}, 10, 5)
    drop_expired({"a": 6}, 10, 5)
    drop_expired({"a": 4}, 10, 5)
    drop_expired({}, 10, 5)
    drop_expired({"a": 1, "b": 2}, 99, 0)
    drop_expired({"a": 9, "b": 10}, 10, 1)
    drop_expired({"a": 0, "b": 0}, 0, 3)
    drop_expired({"x": 20, "y": 50, "z": 41}, 70, 30)
    drop_expired({"x": 1}, 2, 100)
