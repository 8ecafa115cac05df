"""Return the problems of an ASCII password, in this order: "short" if it has fewer than 8
characters, "no digit" if it has no digit, "one case" unless it has both upper-case and lower-case
letters, and "has name" if it contains the non-empty `username`, ignoring case.
"""


def password_problems(password, username):
    problems = []
    if len(password) < 8:
        problems.append("short")
    if not any(char.isdigit() for char in password):
        problems.append("no digit")
    if password.lower() == password or password.upper() == password:
        problems.append("one case")
    if username and username.lower() in password.lower():
        problems.append("has name")
    return problems


if __name__ == "__main__":
    password_problems("Tr1cky-one", "ana")
    password_problems("abc", "ben")
    password_problems("Abcdef1", "x")
    password_problems("Abcdefg1", "x")
    password_problems("ABCDEFG1", "x")
    password_problems("abcdefg1", "x")
    password_problems("Abcdefgh", "x")
    password_problems("myANA2024", "ana")
    password_problems("Xbanana99", "ANA")
    password_problems("Abcdefg1", "")
    password_problems("", "")
    password_problems("12345678", "z")
