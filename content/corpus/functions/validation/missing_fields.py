"""Return, in alphabetical order, the names in `required` that `form` lacks or maps to None or an
empty string. Zero and False count as filled in. Neither argument is changed.
"""


def missing_fields(form, required):
    return [name for name in sorted(required) if form.get(name) in (None, "")]


if __name__ == "__main__":
    missing_fields({"name": "Ana"}, ["name", "email"])
    missing_fields({"name": "Ana"}, ["name"])
    missing_fields({}, ["zip", "city"])
    missing_fields({"age": 0}, ["age"])
    missing_fields({"ok": False}, ["ok"])
    missing_fields({"name": ""}, ["name"])
    missing_fields({"name": None}, ["name"])
    missing_fields({"a": ""}, [])
    missing_fields({"b": " ", "c": ""}, ["c", "b", "a"])
    missing_fields({"x": 1, "y": None}, ["x"])
