"""Remove the spaces from a card number and replace all but its last four characters with "*". A
number of four characters or fewer is masked entirely.
"""


def mask_card(number):
    digits = number.replace(" ", "")
    if len(digits) <= 4:
        return "*" * len(digits)
    return "*" * (len(digits) - 4) + digits[-4:]


if __name__ == "__main__":
    mask_card("4111 2222 3333 4567")
    mask_card("12345678")
    mask_card("1234")
    mask_card("12345")
    mask_card("123")
    mask_card("")
    mask_card("12 34")
    mask_card("1 2 3 4 5 6")
    mask_card("7")
    mask_card("987654321")
    mask_card("1111 1111")
