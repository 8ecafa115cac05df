"""Return whether an ASCII `host` is valid. After one trailing dot, if any, is removed, it must have
at least two dot-separated labels. Each label has 1 to 10 letters, digits or hyphens and neither
starts nor ends with a hyphen. The last label must not be all digits.
"""


def is_valid_hostname(host):
    labels = host.removesuffix(".").split(".")
    if len(labels) < 2 or labels[-1].isdigit():
        return False
    for label in labels:
        if not 1 <= len(label) <= 10:
            return False
        if label.startswith("-") or label.endswith("-"):
            return False
        if not all(char.isalnum() or char == "-" for char in label):
            return False
    return True


if __name__ == "__main__":
    is_valid_hostname("example.org")
    is_valid_hostname("intranet")
    is_valid_hostname("a.b.test.")
    is_valid_hostname("a..test")
    is_valid_hostname("-a.test")
    is_valid_hostname("a-.test")
    is_valid_hostname("my-app.test")
    is_valid_hostname("a_b.test")
    is_valid_hostname("abcdefghij.test")
    is_valid_hostname("abcdefghijk.test")
    is_valid_hostname("a.123")
    is_valid_hostname("123.a")
    is_valid_hostname("")
    is_valid_hostname("a.te!t")
    is_valid_hostname("a.test..")
    is_valid_hostname("_b.test")
    is_valid_hostname("a.te!")
