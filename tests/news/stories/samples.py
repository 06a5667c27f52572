"""Model-written items of one sentence each, on unrelated subjects."""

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


def dated(texts, date):
    return [{"text": text, "date": date} for text in texts]
