"""Given (user, time) page views in any order, return a dict from each user to the list of that
user's sessions in time order, each a (duration, views) tuple. A gap of more than `timeout` between
a user's views starts a new session. A duration runs from a session's first view to its last.
"""


def times_by_user(views):
    times = {}
    for user, time in views:
        times.setdefault(user, []).append(time)
    return times


def split_sessions(times, timeout):
    sessions = []
    for time in sorted(times):
        if not sessions or time - sessions[-1][-1] > timeout:
            sessions.append([])
        sessions[-1].append(time)
    return sessions


def summarize(session):
    return session[-1] - session[0], len(session)


def visitor_sessions(views, timeout):
    return {
        user: [summarize(session) for session in split_sessions(times, timeout)]
        for user, times in times_by_user(views).items()
    }


if __name__ == "__main__":
    visitor_sessions([("a", 0), ("a", 10)], 30)
    visitor_sessions([("a", 0), ("a", 50), ("b", 5)], 30)
    visitor_sessions([], 30)
    visitor_sessions([("a", 7)], 30)
    visitor_sessions([("a", 10), ("a", 40)], 30)
    visitor_sessions([("a", 10), ("a", 41)], 30)
    visitor_sessions([("a", 0), ("a", 25), ("a", 50)], 30)
    visitor_sessions([("a", 90), ("a", 5), ("a", 80)], 30)
    visitor_sessions([("a", 3), ("a", 3)], 0)
    visitor_sessions([("a", 1), ("b", 4), ("a", 8), ("b", 6)], 5)
    visitor_sessions([("a", 0), ("a", 20), ("a", 22), ("a", 26)], 5)
