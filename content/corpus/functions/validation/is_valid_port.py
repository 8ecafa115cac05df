"""Return whether `text` consists only of digits and names a port from 1 to 65535. Ports below 1024
are valid only if `privileged` is true.
"""


def is_valid_port(text, privileged):
    if not text.isdigit():
        return False
    lowest = 1 if privileged else 1024
    return lowest <= int(text) <= 65535


if __name__ == "__main__":
    is_valid_port("8080", False)
    is_valid_port("80", False)
    is_valid_port("80", True)
    is_valid_port("0", True)
    is_valid_port("1", True)
    is_valid_port("1023", False)
    is_valid_port("1024", False)
    is_valid_port("65535", False)
    is_valid_port("65536", True)
    is_valid_port("", True)
    is_valid_port("http", False)
    is_valid_port("-1", True)
