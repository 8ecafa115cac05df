"""Classify a cached response of the given `age` by its Cache-Control header: comma-separated
directives, in any letter case and with spaces around them, some with "=" and a number. With
"no-store", or "private" in a `shared` cache, return "bypass". The lifetime is "s-maxage" if the
cache is shared and it is given, or else "max-age", or else 0. Return "fresh" if the age is below
the lifetime, "stale" if it is below the lifetime plus "stale-while-revalidate" (0 if absent), and
otherwise "expired".
"""


def parse_directives(header):
    directives = {}
    for part in header.lower().split(","):
        name, _, number = part.strip().partition("=")
        directives[name] = int(number) if number else 0
    return directives


def lifetime_of(directives, shared):
    if shared and "s-maxage" in directives:
        return directives["s-maxage"]
    return directives.get("max-age", 0)


def cache_state(header, age, shared):
    directives = parse_directives(header)
    if "no-store" in directives or (shared and "private" in directives):
        return "bypass"
    lifetime = lifetime_of(directives, shared)
    if age < lifetime:
        return "fresh"
    if age < lifetime + directives.get("stale-while-revalidate", 0):
        return "stale"
    return "expired"


if __name__ == "__main__":
    cache_state("max-age=60", 30, False)
    cache_state("max-age=60", 60, False)
    cache_state("Max-Age=60", 59, True)
    cache_state("max-age=60, no-store", 1, False)
    cache_state("private, max-age=60", 1, True)
    cache_state("private, max-age=60", 1, False)
    cache_state("max-age=10, s-maxage=50", 20, True)
    cache_state("max-age=10, s-maxage=50", 20, False)
    cache_state("max-age=10, s-maxage=0", 5, True)
    cache_state("max-age=10, stale-while-revalidate=5", 10, False)
    cache_state("max-age=10, stale-while-revalidate=5", 14, False)
    cache_state("max-age=10, stale-while-revalidate=5", 15, False)
    cache_state("", 0, False)
