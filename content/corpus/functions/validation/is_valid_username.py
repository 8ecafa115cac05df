"""Return whether an ASCII `name` is 3 to 12 characters long, starts with a letter, and holds only
letters, digits and underscores.
"""


def is_valid_username(name):
    if not 3 <= len(name) <= 12:
        return False
    return name[0].isalpha() and all(char.isalnum() or char == "_" for char in name)


if __name__ == "__main__":
    is_valid_username("ana_92")
    is_valid_username("9lives")
    is_valid_username("ab")
    is_valid_username("abc")
    is_valid_username("abcdefghijkl")
    is_valid_username("abcdefghijklm")
    is_valid_username("")
    is_valid_username("_ana")
    is_valid_username("ana-b")
    is_valid_username("a b c")
    is_valid_username("A1_")
    is_valid_username("ana!")
    is_valid_username("ana")
