"""Format a byte count. Below 1024 it is like "512 B". Otherwise use the largest of KiB, MiB and GiB
(powers of 1024) that fits at least once, with one decimal, rounded down, as in "1.5 KiB". Return
None for a negative count.
"""


def format_size(size):
    if size < 0:
        return None
    for power, unit in ((3, "GiB"), (2, "MiB"), (1, "KiB")):
        scale = 1024**power
        if size >= scale:
            whole, tenths = divmod(size * 10 // scale, 10)
            return f"{whole}.{tenths} {unit}"
    return f"{size} B"


if __name__ == "__main__":
    format_size(512)
    format_size(1536)
    format_size(0)
    format_size(-1)
    format_size(1023)
    format_size(1024)
    format_size(2047)
    format_size(1048575)
    format_size(1048576)
    format_size(5500000)
    format_size(1073741824)
    format_size(2199023255552)
