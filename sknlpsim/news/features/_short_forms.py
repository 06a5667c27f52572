"""Link the short and the full forms of one name."""

from collections import defaultdict
from collections.abc import Mapping

_MAX_WORDS = 5


def short_forms(keys: Mapping[str, int]) -> dict[str, str]:
    """Link the mentions of one entity, given how often each name occurs.

    "merkel", "angela merkel" and "chancellor angela merkel" are linked, since each
    ending is always preceded by the same word. All map to the commonest full name.
    """
    preceding = defaultdict(set)
    for key in keys:
        words = key.split(" ")[-_MAX_WORDS:]
        for start in range(1, len(words)):
            preceding[" ".join(words[start:])].add(words[start - 1])
    longer = {
        ending: f"{min(words)} {ending}"
        for ending, words in preceding.items()
        if len(words) == 1
    }
    linked: dict[str, str] = {}
    for ending in longer.keys() - longer.values():
        chain = [ending]
        while chain[-1] in longer:
            chain.append(longer[chain[-1]])
        full_names = [key for key in chain if " " in key and key in keys]
        if full_names:
            linked |= dict.fromkeys(chain, max(full_names, key=keys.__getitem__))
    return {short: full for short, full in sorted(linked.items()) if short != full}
