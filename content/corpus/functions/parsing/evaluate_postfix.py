"""Evaluate a postfix expression of space-separated integers (possibly negative) and the operators
+, -, * and /, where / rounds down and "5 2 -" is 3. Return None for an unknown token, too few
operands, a division by zero, or unless exactly one value is left.
"""


def is_integer(token):
    return token.removeprefix("-").isdigit()


def apply_operator(operator, left, right):
    if operator == "+":
        return left + right
    if operator == "-":
        return left - right
    if operator == "*":
        return left * right
    if operator == "/" and right != 0:
        return left // right
    return None


def evaluate_postfix(expression):
    stack = []
    for token in expression.split():
        if is_integer(token):
            stack.append(int(token))
            continue
        if len(stack) < 2:
            return None
        right = stack.pop()
        left = stack.pop()
        value = apply_operator(token, left, right)
        if value is None:
            return None
        stack.append(value)
    return stack[0] if len(stack) == 1 else None


if __name__ == "__main__":
    evaluate_postfix("3 4 +")
    evaluate_postfix("5 2 - 4 *")
    evaluate_postfix("7 2 /")
    evaluate_postfix("-7 2 /")
    evaluate_postfix("1 0 /")
    evaluate_postfix("6 1 /")
    evaluate_postfix("")
    evaluate_postfix("42")
    evaluate_postfix("1 +")
    evaluate_postfix("1 2")
    evaluate_postfix("4 2 ^")
    evaluate_postfix("2 2 -")
    evaluate_postfix("1 2 3 * +")
    evaluate_postfix("1 0 / 2 +")
    evaluate_postfix("2 2")
    evaluate_postfix("-")
