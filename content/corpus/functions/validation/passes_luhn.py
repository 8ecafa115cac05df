"""Return whether a card number passes the Luhn check. With spaces removed it must be at least two
digits and nothing else. Counting from the right, every second digit is doubled, less 9 if that
exceeds 9, and the sum of all digits must then be a multiple of 10.
"""


def passes_luhn(number):
    digits = number.replace(" ", "")
    if len(digits) < 2 or not digits.isdigit():
        return False
    checksum = 0
    for position, digit in enumerate(reversed(digits)):
        value = int(digit)
        if position % 2 == 1:
            value *= 2
        checksum += value - 9 if value > 9 else value
    return checksum % 10 == 0


if __name__ == "__main__":
    passes_luhn("4242 4242 4242 4242")
    passes_luhn("4242 4242 4242 4241")
    passes_luhn("59")
    passes_luhn("18")
    passes_luhn("81")
    passes_luhn("0")
    passes_luhn("00")
    passes_luhn("")
    passes_luhn("12a4")
    passes_luhn("091")
    passes_luhn("901")
    passes_luhn("1 2 5")
    passes_luhn("42")
    passes_luhn("13")
