"""Return whether to retry a request that has been tried `attempts` times: only if that is fewer
than `max_attempts` and the status is 408, 429, or from 500 to 599 but not 501.
"""


def should_retry(status, attempts, max_attempts):
    if attempts >= max_attempts:
        return False
    return status in (408, 429) or (500 <= status < 600 and status != 501)


if __name__ == "__main__":
    should_retry(503, 1, 3)
    should_retry(404, 1, 3)
    should_retry(503, 3, 3)
    should_retry(503, 2, 3)
    should_retry(429, 4, 3)
    should_retry(429, 1, 3)
    should_retry(408, 1, 2)
    should_retry(499, 1, 3)
    should_retry(500, 1, 3)
    should_retry(501, 1, 3)
    should_retry(502, 1, 3)
    should_retry(599, 1, 3)
    should_retry(600, 1, 3)
    should_retry(200, 1, 3)
