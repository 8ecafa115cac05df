"""Return whether `text` is a "#" followed by exactly 3 or 6 hexadecimal digits, in either letter
case.
"""


def is_hex_color(text):
    if not text.startswith("#"):
        return False
    digits = text[1:].lower()
    return len(digits) in (3, 6) and all(digit in "0123456789abcdef" for digit in digits)


if __name__ == "__main__":
    is_hex_color("#ff8800")
    is_hex_color("ff8800")
    is_hex_color("#FFF")
    is_hex_color("#12")
    is_hex_color("#1234")
    is_hex_color("#12345")
    is_hex_color("#1234567")
    is_hex_color("#ggg")
    is_hex_color("#12z")
    is_hex_color("")
    is_hex_color("#")
    is_hex_color("1abc")
    is_hex_color("#09aBcD")
