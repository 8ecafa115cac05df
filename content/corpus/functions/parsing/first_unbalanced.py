"""Check the brackets (), [] and {} in `text`, ignoring other characters. Return the index of the
first closing bracket that does not match the latest open one (or has none to match); failing that,
the index of the earliest bracket left open; and -1 if all are balanced.
"""


def first_unbalanced(text):
    openers = {")": "(", "]": "[", "}": "{"}
    stack = []
    for index, char in enumerate(text):
        if char in "([{":
            stack.append(index)
        elif char in openers:
            if not stack or text[stack[-1]] != openers[char]:
                return index
            stack.pop()
    return stack[0] if stack else -1


if __name__ == "__main__":
    first_unbalanced("f(a[0])")
    first_unbalanced("(a]")
    first_unbalanced("")
    first_unbalanced(")")
    first_unbalanced("a(b")
    first_unbalanced("x((")
    first_unbalanced("([)]")
    first_unbalanced("{[()]}")
    first_unbalanced("()())")
    first_unbalanced("(){")
    first_unbalanced("plain")
    first_unbalanced("[(){}")
    first_unbalanced("{}[]")
