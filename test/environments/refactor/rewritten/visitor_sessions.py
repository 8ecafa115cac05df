def split_sessions(timestamps, timeout):
    sessions = []
    for moment in sorted(timestamps):
        if sessions and moment - sessions[-1][-1] <= timeout:
            sessions[-1].append(moment)
        else:
            sessions.append([moment])
    return sessions


def visitor_sessions(views, timeout):
    by_user = {}
    for user, timestamp in views:
        if user not in by_user:
            by_user[user] = []
        by_user[user].append(timestamp)
    return {
        user: [
            (session[-1] - session[0], len(session)) for session in split_sessions(times, timeout)
        ]
        for user, times in by_user.items()
    }
