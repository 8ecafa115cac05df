"""Each contact is a list of e-mail addresses, which are compared stripped of surrounding spaces and
in lower case; blank ones are ignored. Contacts that share an address, directly or through others,
are one person. Return a sorted list with each person's sorted, distinct addresses in that cleaned
form, leaving out people who have none.
"""


def clean_addresses(contact):
    return {address.strip().lower() for address in contact if address.strip()}


def absorb(people, addresses):
    combined = set(addresses)
    others = []
    for person in people:
        if person & addresses:
            combined |= person
        else:
            others.append(person)
    return others + [combined]


def merge_contacts(contacts):
    people = []
    for contact in contacts:
        addresses = clean_addresses(contact)
        if addresses:
            people = absorb(people, addresses)
    return sorted(sorted(person) for person in people)


if __name__ == "__main__":
    merge_contacts([["a@x", "b@x"], ["b@x", "c@x"]])
    merge_contacts([["b@x"], ["a@x"]])
    merge_contacts([])
    merge_contacts([[], ["a@x"]])
    merge_contacts([[" ", ""], ["a@x", ""]])
    merge_contacts([["A@x "], ["a@x"]])
    merge_contacts([["a@x"], ["b@x"], ["b@x", "a@x"]])
    merge_contacts([["c@x", "a@x", "c@x"]])
    merge_contacts([["a@x", "d@x"], ["b@x"], ["d@x", "c@x"]])
    merge_contacts([["a@x", ""], ["b@x", ""]])
