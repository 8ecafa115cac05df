"""Decide whether a user with the given `roles` may do `action`. Each rule is a (role, pattern,
allow) tuple and applies if the user has the role and the pattern matches: one that ends in "*"
matches every action that starts with the text before it, and any other only itself. Of the rules
that apply, only those with the longest pattern count, and all of them must allow. With no rule that
applies, the answer is False.
"""


def pattern_matches(pattern, action):
    if pattern.endswith("*"):
        return action.startswith(pattern[:-1])
    return action == pattern


def applicable_rules(rules, roles, action):
    return [
        (len(pattern), allow)
        for role, pattern, allow in rules
        if role in roles and pattern_matches(pattern, action)
    ]


def is_allowed(rules, roles, action):
    applicable = applicable_rules(rules, roles, action)
    if not applicable:
        return False
    longest = max(length for length, _ in applicable)
    return all(allow for length, allow in applicable if length == longest)


if __name__ == "__main__":
    is_allowed([("dev", "read", True)], ["dev"], "read")
    is_allowed([("dev", "read", True)], ["ops"], "read")
    is_allowed([], ["dev"], "read")
    is_allowed([("dev", "read", True)], ["dev"], "reader")
    is_allowed([("dev", "db.*", True)], ["dev"], "db.drop")
    is_allowed([("dev", "db.*", True)], ["dev"], "dbx")
    is_allowed([("a", "*", True), ("a", "db.*", False)], ["a"], "db.get")
    is_allowed([("a", "*", False), ("a", "db.*", True)], ["a"], "db.get")
    is_allowed([("a", "x", True), ("b", "x", False)], ["a", "b"], "x")
    is_allowed([("a", "x", True), ("b", "x", False)], ["a"], "x")
    is_allowed([("a", "*", True)], ["a"], "any")
    is_allowed([("dev", "read", True)], ["dev"], "list")
    is_allowed([("a", "*", False)], ["a"], "db.get")
