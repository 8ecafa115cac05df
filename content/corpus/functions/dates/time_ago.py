"""Describe an age in seconds. Below 60 it is "just now". Otherwise use the largest of minute, hour,
day and week that fits at least once, rounding down, as in "1 hour ago" or "3 days ago".
"""


def time_ago(seconds):
    units = [("week", 604800), ("day", 86400), ("hour", 3600), ("minute", 60)]
    for unit, length in units:
        count = seconds // length
        if count == 1:
            return f"1 {unit} ago"
        if count > 1:
            return f"{count} {unit}s ago"
    return "just now"


if __name__ == "__main__":
    time_ago(200)
    time_ago(4000)
    time_ago(0)
    time_ago(59)
    time_ago(60)
    time_ago(119)
    time_ago(120)
    time_ago(3599)
    time_ago(3600)
    time_ago(86399)
    time_ago(86400)
    time_ago(604799)
    time_ago(604800)
    time_ago(2000000)
