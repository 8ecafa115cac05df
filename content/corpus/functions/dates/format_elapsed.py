"""Format a non-negative number of seconds as "M:SS", or as "H:MM:SS" from one hour up. The first
field has no leading zero.
"""


def format_elapsed(total_seconds):
    total_minutes, seconds = divmod(total_seconds, 60)
    hours, minutes = divmod(total_minutes, 60)
    if hours > 0:
        return f"{hours}:{minutes:02d}:{seconds:02d}"
    return f"{minutes}:{seconds:02d}"


if __name__ == "__main__":
    format_elapsed(75)
    format_elapsed(3725)
    format_elapsed(0)
    format_elapsed(9)
    format_elapsed(59)
    format_elapsed(60)
    format_elapsed(3599)
    format_elapsed(3600)
    format_elapsed(7322)
    format_elapsed(90000)
    format_elapsed(600)
