"""Return whether an IPv4 `address` is in the subnet given by the address `network` and a `prefix`
length from 0 to 32, that is, whether their first `prefix` bits agree. Return None if either address
is not four dot-separated numbers from 0 to 255 written without leading zeros.
"""


def is_octet(text):
    if not text.isdigit() or (len(text) > 1 and text[0] == "0"):
        return False
    return int(text) <= 255


def to_number(address):
    octets = address.split(".")
    if len(octets) != 4 or not all(is_octet(octet) for octet in octets):
        return None
    number = 0
    for octet in octets:
        number = number * 256 + int(octet)
    return number


def in_subnet(address, network, prefix):
    address_number = to_number(address)
    network_number = to_number(network)
    if address_number is None or network_number is None:
        return None
    host_bits = 32 - prefix
    return address_number >> host_bits == network_number >> host_bits


if __name__ == "__main__":
    in_subnet("10.0.0.7", "10.0.0.0", 24)
    in_subnet("10.0.1.0", "10.0.0.0", 24)
    in_subnet("10.0.0.255", "10.0.0.0", 24)
    in_subnet("10.0.0.256", "10.0.0.0", 24)
    in_subnet("10.0.0.127", "10.0.0.0", 25)
    in_subnet("10.0.0.128", "10.0.0.0", 25)
    in_subnet("10.0.0.1", "10.0.0.0", 32)
    in_subnet("10.0.0.1", "10.0.0.1", 32)
    in_subnet("192.0.2.9", "0.0.0.0", 0)
    in_subnet("10.0.0", "10.0.0.0", 8)
    in_subnet("10.0.0.1", "10.0.0.0.0", 8)
    in_subnet("10.01.0.1", "10.0.0.0", 8)
    in_subnet("10.0.x.1", "10.0.0.0", 8)
    in_subnet("10..0.1", "10.0.0.0", 8)
    in_subnet("9.0.0.1", "10.0.0.0", 24)
    in_subnet("10.0.0.1", "10.0.0.", 8)
    in_subnet(".0.0.1", "10.0.0.0", 8)
