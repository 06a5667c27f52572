"""What a title needs to know of English, beyond its stop words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The stop list is broad, and holds these parts of terms such as "state space".
TERMS = _words("""
    act area areas backward bill case cases changes click computer copy date effect
    empty end face fire fix forward free front goods group groups high home index
    information inner interest invention keys length line low member members mill mine
    net novel null number numbers open order ordering page pages point points problem
    problems research results ring room rooms round section shell side site state states
    system test text top value web website width words work world zero
""")
# What people say on any subject.
FILLERS = _words("""
    absolutely ah alright anyways assume bad basically bit bunch call called calling
    calls coming cool couple crosstalk day decide decided dunno easier easy eh em
    essentially figure fine gonna gotta guess guy guys ha happen happened happening hard
    heard hey hmm huh idea imagine inaudible kay kinda leave lot lots minute mm mmm
    moment nice nope oops people pick pretty putting question real remember sense sort
    sorta sorts start started starting starts stuff suppose supposed takes talk talked
    talking tells time times totally true uh uhm um understand wanna worry wow write
    wrong yeah yep yup
""")
# A word that follows one of these is a noun, or begins a noun phrase.
BEFORE_NOUNS = _words("""
    a about an any by called each every for from her his in its my no of on our some the
    their these this those with your
""")
# One that follows these is a verb, or says what something is like.
BEFORE_VERBS = _words("""
    are be been can can't could didn't doesn't don't gonna he i i'll i'm is it it's just
    let's may might must not really she should so that's they they're to too very was we
    we'll we're we've were will would you you'll you're
""")
