from collections import Counter


def top_words(text, limit):
    words = (token.strip(".,!?") for token in text.lower().split())
    counts = Counter(word for word in words if len(word) >= 3)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]
