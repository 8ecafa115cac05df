"""Redact each word of `message` and join the words with single spaces. A word with exactly one "@"
and text on both sides of it keeps its first character, then "***", then the "@" and the rest. A
word of only digits and hyphens with at least 7 digits has every digit but the last two replaced by
"#". Other words stay.
"""


def is_email(word):
    parts = word.split("@")
    return len(parts) == 2 and all(parts)


def mask_phone(word):
    digits = word.replace("-", "")
    if not digits.isdigit() or len(digits) < 7:
        return word
    to_hide = len(digits) - 2
    masked = ""
    for char in word:
        if char != "-" and to_hide > 0:
            masked += "#"
            to_hide -= 1
        else:
            masked += char
    return masked


def redact_message(message):
    words = [
        word[0] + "***" + word[word.index("@") :] if is_email(word) else mask_phone(word)
        for word in message.split()
    ]
    return " ".join(words)


if __name__ == "__main__":
    redact_message("mail ana@example.org now")
    redact_message("call 555-0100")
    redact_message("")
    redact_message("code 123456")
    redact_message("1234567")
    redact_message("12-34-56")
    redact_message("@ana hi@")
    redact_message("a@b@c")
    redact_message("x@y")
    redact_message("id A1234567")
    redact_message("555-010-0-1")
    redact_message("  two   words ")
