"""Hypothesis strategies that several test files share."""

from hypothesis import strategies as st

FRAGMENTS = [
    " ",
    ". ",
    "\n",
    "\r\n",
    "\n\n",
    "。",
    "Ada Byron",
    "Londres",
    "Путин",
    "北京",
    *[
        "(",
        ")",
        '"',
        "“",
        "'",
        " :)",
        "😍",
        "[1]",
        "**",
        "-\n",
        "<br />",
        "</p>",
        "&#39;",
    ],
]

# Any code point, lone surrogates too, mixed with enough structure to find something.
any_text = st.lists(
    st.text(st.characters(exclude_categories=()), max_size=8)
    | st.sampled_from(FRAGMENTS),
    max_size=20,
).map("".join)
