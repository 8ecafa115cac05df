"""Return the lower-case extension of the last part of a "/"-separated path: the text after its last
dot. Return "" if that part has no dot, or its only dot is its first character.
"""


def file_extension(path):
    name = path.split("/")[-1]
    dot = name.rfind(".")
    if dot <= 0:
        return ""
    return name[dot + 1 :].lower()


if __name__ == "__main__":
    file_extension("report.PDF")
    file_extension("src/main.py")
    file_extension("data.tar.gz")
    file_extension("README")
    file_extension(".bashrc")
    file_extension("home/.env")
    file_extension("v1.2/notes")
    file_extension("a.c")
    file_extension("name.")
    file_extension("")
    file_extension("a/b/.env.local")
