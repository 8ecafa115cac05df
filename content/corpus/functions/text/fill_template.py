"""Replace each "{name}" in `template` with the string form of `values[name]`, leaving it as it is
if the name is unknown. A placeholder runs from a "{" to the next "}"; a "{" with no "}" after it is
plain text. Inserted values are not searched for placeholders.
"""


def fill_template(template, values):
    output = ""
    position = 0
    while position < len(template):
        opening = template.find("{", position)
        closing = template.find("}", opening)
        if opening == -1 or closing == -1:
            break
        name = template[opening + 1 : closing]
        placeholder = template[opening : closing + 1]
        output += template[position:opening] + str(values.get(name, placeholder))
        position = closing + 1
    return output + template[position:]


if __name__ == "__main__":
    fill_template("Hi {name}!", {"name": "Ana"})
    fill_template("{a}+{b}", {"a": 1, "b": 2})
    fill_template("", {})
    fill_template("plain", {"a": 1})
    fill_template("{x} left", {})
    fill_template("open {a", {"a": 1})
    fill_template("{a}{a}", {"a": 0})
    fill_template("{a}", {"a": "{b}", "b": 2})
    fill_template("} {a}", {"a": "x"})
    fill_template("end}", {})
    fill_template("{x}{a}.", {"a": 5})
    fill_template("a}", {"a": 1})
    fill_template("x {a} y {b}", {})
