"""Choose from the lower-case `supported` languages by an Accept-Language header such as "fr-CA,
en;q=0.8". Tags ignore case and surrounding spaces. A tag's quality is 1 unless given, and tags of
quality 0 are ignored. Try the tags from the highest quality down, ties in header order: a tag
selects itself if supported, or else its part before the first "-" if that is. Return the first
selection, or None.
"""


def parse_preference(part):
    tag, _, quality = part.partition(";q=")
    return tag.strip().lower(), float(quality) if quality else 1.0


def ranked_tags(header):
    preferences = [parse_preference(part) for part in header.split(",")]
    preferences.sort(key=lambda preference: preference[1], reverse=True)
    return [tag for tag, quality in preferences if quality > 0]


def pick_language(header, supported):
    for tag in ranked_tags(header):
        if tag in supported:
            return tag
        primary = tag.split("-")[0]
        if primary in supported:
            return primary
    return None


if __name__ == "__main__":
    pick_language("fr, en;q=0.8", ["en", "fr"])
    pick_language("de, en;q=0.5", ["en"])
    pick_language("", ["en"])
    pick_language("en;q=0.3, fr;q=0.9", ["en", "fr"])
    pick_language("fr-CA", ["fr"])
    pick_language("fr-CA", ["fr", "fr-ca"])
    pick_language("en;q=0", ["en"])
    pick_language("fr, de", ["de", "fr"])
    pick_language("pt-BR, en;q=0.9", ["en", "pt"])
    pick_language("fr", ["fr-ca"])
    pick_language("de;q=1, EN", ["en", "de"])
    pick_language("de, fr", ["de", "fr"])
    pick_language("en", [])
