"""Each log line should be three words: a method, a path and an all-digit status; other lines are
ignored. Return a dict from path (without any "?" and what follows) to the percentage of its
requests with a status of 500 or more, rounded down. Paths with fewer than `min_requests` requests
are left out.
"""


def parse_line(line):
    words = line.split()
    if len(words) != 3 or not words[2].isdigit():
        return None
    return words[1].split("?")[0], int(words[2])


def failure_percent(statuses):
    return sum(status >= 500 for status in statuses) * 100 // len(statuses)


def error_rates(lines, min_requests):
    by_path = {}
    for line in lines:
        request = parse_line(line)
        if request is not None:
            path, status = request
            by_path.setdefault(path, []).append(status)
    return {
        path: failure_percent(statuses)
        for path, statuses in by_path.items()
        if len(statuses) >= min_requests
    }


if __name__ == "__main__":
    error_rates(["GET /a 200", "GET /a 503"], 1)
    error_rates(["GET /a 500", "PUT /b 499"], 1)
    error_rates([], 0)
    error_rates(["GET /a?x=1 500", "GET /a 200"], 2)
    error_rates(["GET /a 500", "GET /b 200", "GET /b 200"], 2)
    error_rates(["GET /a", "GET /a 502"], 1)
    error_rates(["GET /a ok", "GET /b 200"], 1)
    error_rates(["GET /a 200 9ms"], 1)
    error_rates(["GET / 500", "GET / 501", "GET / 404"], 2)
    error_rates(["", "GET /a 200"], 0)
    error_rates(["GET /a 502", "GET /a 502", "GET /a 200"], 1)
