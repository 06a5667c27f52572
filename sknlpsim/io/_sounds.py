"""Tell what a captioner notes from what is spoken. The lists are model-written."""

import re

# A note of a sound begins or ends with one of these.
_SOUNDS = re.compile(
    r"(?:laugh|chuckl|giggl|cough|sigh|gasp|groan|sniff|sob|cheer|clap|applau|whisper"
    r"|scream|beep|bark|knock|slam|creak|buzz|chim|snort|mumbl|inhal|exhal)"
    r"(?:e|e?s|ing|ter|se|ding|ping|bing)?|music|silence|inaudible|unintelligible"
    r"|indistinct|crosstalk|noise|pause|throat|blank_audio|sic|ringing|rings|speaking"
    r"|musi(?:k|que|ca)|m[úü]sica|muziek|müzik|applaus|aplausos|applaudissements|alkış"
    r"|lach(?:t|en)|gelächter|gelach|risas|risos|rires?|музыка|аплодисменты|смех"
    r"|音[乐樂楽]|掌[声聲]|笑[声聲]?|拍手"
)
# Words that an editor puts into a sentence often begin so, and a note does not.
_DETERMINERS = {"the", "a", "an", "his", "her", "its", "their", "our", "this", "of"}
_BRACKETED = re.compile(
    r"(?<![A-Za-z0-9_])(?:\[ ?([^\W\d][\w ,.'’-]*?) ?\](?!:)|[(（]([^\W\d][\w ]*)[)）])"
)
_NOTE_WORDS = 5
_ENDS_SENTENCE = re.compile(r"(?:^|[.!?…。！？:>\])]|^-)\W*$")


def without_sounds(text: str) -> str:
    """Drop "[Music]" and "(laughs)" from a cue, but not "(UNESCO)" or "[the mayor]"."""

    def spoken(found: re.Match[str]) -> str:
        note = found[1] or found[2]
        words = note.lower().split()
        if words[0] in _DETERMINERS or len(words) > _NOTE_WORDS:
            return found[0]
        before, after = text[: found.start()][-9:], text[found.end() :][:9].lstrip()
        # Any note may stand between sentences, in square brackets or in capitals.
        is_apart = _ENDS_SENTENCE.search(before) and not (
            after[:1].islower() or after.startswith((",", ".", "'", "’"))
        )
        is_marked = found[1] or (note.isupper() and words[1:])
        is_sound = _SOUNDS.fullmatch(words[-1]) or (
            _SOUNDS.fullmatch(words[0])
            and (is_apart or words[-1].endswith(("ing", "ly")))
        )
        is_note = is_apart and is_marked and not note.endswith(".")
        return " " if is_sound or is_note else found[0]

    text = re.sub("[♪♫]", " ", text)
    return _BRACKETED.sub(spoken, text)
