"""Return the token of an Authorization header that consists of exactly two words, the first being
"Bearer" in any letter case. Return None for any other header. Words are separated by any white
space.
"""


def bearer_token(header):
    words = header.split()
    if len(words) != 2 or words[0].lower() != "bearer":
        return None
    return words[1]


if __name__ == "__main__":
    bearer_token("Bearer abc")
    bearer_token("Basic abc")
    bearer_token("bearer XyZ")
    bearer_token("BEARER t1")
    bearer_token("Bearer")
    bearer_token("")
    bearer_token("Bearer a b")
    bearer_token("  Bearer   pad ")
    bearer_token("abc Bearer")
    bearer_token("Bearers x")
