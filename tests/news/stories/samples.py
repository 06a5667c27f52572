"""Model-written items of one sentence each, on unrelated subjects."""

from datetime import date, timedelta

ITEMS = [
    "Farmers near Oldenbrook expect a poor barley harvest after weeks without rain.",
    "Surgeons in Tessaly transplanted a kidney using a robot for the first time.",
    "Chess prodigy Mira Quell won the youth championship with eight straight wins.",
    "Divers recovered bronze cannons from a wreck lying off the island of Pemba Sul.",
    "Parliament postponed its vote on pension reform until the autumn session.",
    "Astronomers spotted water vapour around a distant planet twice as wide as ours.",
    "Bakers complain that butter prices have doubled since last winter began.",
    "Violinist Karel Dumont cancelled his tour because of an injured wrist.",
]
FOOTER = (
    "Subscribe to the Harbour Courier for unlimited access to our reporting. "
    "Follow us on social media, and download our app for breaking alerts."
)
FLOOD = [
    "The river Aldra flooded Tarnwick overnight, and mayor Ines Corvo opened shelters.",
    "Shelters are full in Tarnwick after the Aldra flood, said mayor Ines Corvo.",
]


def dated(texts, when):
    return [{"text": text, "date": when} for text in texts]


def on(day, documents):
    return [{**d, "date": date(2024, 1, 1) + timedelta(day)} for d in documents]


def along(axes, day):
    """An article whose vector lies between some of eight axes."""
    vector = [float(axis in axes) for axis in range(8)]
    return on(day, [{"text": "-", "lang": "en", "vector": vector}])[0]


# Two articles with nothing in common, a third, and then what joins the first two.
TWO_ENDS = [along([0], 0), along([1], 0), along([2], 0)]
THE_MIDDLE = [along([0, 1, own], 1) for own in range(3, 7)]
