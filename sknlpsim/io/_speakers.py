"""Tell the "Ann:" that names a speaker from the "Step 1:" that one says."""

import re
from collections import Counter
from itertools import pairwise

from sknlpsim.text._tokens import count_words

# As in "Ann Lee (she/her): " and "[SPEAKER_00]: ".
LABEL = re.compile(r"\[?([^\W\d_][\w .,'’()/@#|-]{0,50}?)\]?\s?(?::(?:\s+|$)|：)")
_NAME_WORDS, _LABELLED_SHARE = 4, 0.8
# Both lists are model-written. The first holds what people say before a colon.
_SAID = re.compile(
    r"(?i)(?:\w+ )?(?:note|warning|caution|danger|attention|important|tip|hint|step"
    r"|rule|example|question|answer|problem|solution|result|summary|conclusion|reminder"
    r"|remember|update|news|disclaimer|spoiler|alert|fact|myth|chapter|part|lesson"
    r"|definition|theorem|proof|exercise|error|first|second|third|finally|pros?"
    r"|cons?|(?:dis)?advantages?|input|output|before|after|option|verdict|hinweis"
    r"|achtung|warnung|wichtig|tipp|schritt|beispiel|frage|nota|aviso|atención|atenção"
    r"|paso|passo|ejemplo|exemplo|consejo|dica|importante|remarque|étape|exemple|astuce"
    r"|внимание|важно|шаг|пример|совет|dikkat|uyarı|adım|let op|stap"
    r"|注意|警告|提示|例如|第.步)(?: \S{1,5})?"
)
_ROLE = re.compile(
    r"(?i)(?:speaker|spk|host|guest|narrator|announcer|moderator|interview(?:er|ee)"
    r"|professor|instructor|teacher|student|audience|caller|participant|man|woman"
    r"|sprecher(?:in)?|hablante|orador|locuteur|intervenant|spreker|спикер|ведущий"
    r"|konuşmacı|主持人|说话人|发言人)[ _]?(?:\d+|[A-Z])?"
)


def speakers_labels(cues: list[list[str]]) -> set[str]:
    """Find the labels that name speakers. In doubt, a label stays among the words."""
    lines = [line for cue in cues for line in cue]
    uses = Counter(filter(None, map(_label, lines)))
    roles = set(filter(_ROLE.fullmatch, uses))
    # A speaker returns, but the numbered items of a list do not.
    items = {name for name in uses if name[-1].isdigit() and uses[name] == 1} - roles
    # Meeting software labels every cue, with whatever name people gave themselves.
    opening = [name for cue in cues if (name := _label(cue[0]))]
    if len(opening) > max(1, _LABELLED_SHARE * len(cues)):
        return set(opening) - (items if len(items) > len(uses) / 2 else set())
    words = set(re.findall(r"\w+", " ".join(lines)))
    names = roles | {name for name in uses.keys() - items if _is_name(name, words)}
    recurring = {name for name in names if uses[name] > 1}
    marked = names & {_label(line) for line in lines if line.startswith(">>")}
    # Used once, a name must follow a full stop, and a lone letter is a variable.
    found = (
        recurring
        | marked
        | {
            name
            for before, line in pairwise([".", *lines])
            if (name := _label(line)) in names and name[1:] and name != name.lower()
            if not before[-1].isalnum()
        }
    )
    # Whoever names the speakers names the first, or several again and again.
    names_first = lines and _label(lines[0]) in found and (recurring or len(found) > 1)
    return found if roles or marked or names_first or len(recurring) > 1 else set()


def _label(line: str) -> str:
    found = LABEL.match(line.lstrip(">-–— "))
    return found[1] if found and not _SAID.fullmatch(found[1]) else ""


def _is_name(label: str, words: set[str]) -> bool:
    """Whether a label is short and capitalised, and not one of the ordinary `words`."""
    is_ordinary = label.istitle() and label.lower() in words
    has_lower_case = any(word.islower() for word in label.split())
    return 0 < count_words(label) <= _NAME_WORDS and not (is_ordinary or has_lower_case)
