"""What is computed on arrays equals the plain loops."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sknlpsim import NumberVectorizer, SkeletonNgramVectorizer
from sknlpsim._core.numbering import count_codes, find, numbered
from sknlpsim.news.stories._pieces import PIECE_END, Pieces, key_of, sums_of
from sknlpsim.text._characters import Words, word_hashes
from sknlpsim.text._tokens import leading_text, normalize_text, tokenize
from sknlpsim.text.names._ner import CATEGORIES
from sknlpsim.text.names._scan import scan_texts
from sknlpsim.text.names._skeleton import as_strings, romanized, skeleton
from tests.news.features import plain
from tests.strategies import any_text

WORDS = "The the May Will WHO Who US U.S. Ada Byron byron New York NATO storms Storms "
WORDS += 'hit iPhone Jean-Luc Путин снова 德国 12 . ? : ( - " \n'
prose = st.lists(st.sampled_from(WORDS.split(" ")), max_size=30).map(" ".join)


@given(st.lists(prose, max_size=5), st.sampled_from(["en", "ru", "zh"]))
def test_mentions(texts, lang):
    scan, by_row = scan_texts(texts, lang), [[] for _ in texts]
    for spelling, row, category, is_guess, is_common, *_ in scan.mentions.tolist():
        if not is_common:
            by_row[row].append(
                (scan.spellings[spelling], CATEGORIES[category], is_guess)
            )
    assert by_row == [plain.mentions(text, lang) for text in texts]


@given(st.lists(any_text, max_size=4))
def test_skeletons(texts):
    assert as_strings(skeleton(romanized(texts))) == [*map(plain.skeleton, texts)]


@pytest.mark.parametrize("size", [1, 4, 8])
def test_ngram_counts(size):
    texts = ["Philippa's ferry, ferry!", "", "…", "a", "Паром\nФилиппы 22"] * 60
    vectorizer = SkeletonNgramVectorizer(ngram_size=size)
    X = vectorizer.fit_transform([{"text": text, "lang": "en"} for text in texts])
    names = vectorizer.get_feature_names_out()
    for text, row in zip(texts, X, strict=True):
        counts = np.exp(row.data / vectorizer.idf_[row.indices] - 1).round()
        assert dict(zip(names[row.indices], counts, strict=True)) == plain.ngrams(
            text, size
        )


def test_equal_hashes_are_equal_words():
    texts = ["Ada met ada, 12 dad.", "", " Путин  met\nAda"] * 3000 + ["x" * 300]
    found = Words(texts)
    assert found.row.tolist() == [
        row for row, text in enumerate(texts) for _ in tokenize(text)
    ]
    words = [word for text in texts for word in tokenize(text)]
    assert numbered(found.hash.tolist())[1].tolist() == numbered(words)[1].tolist()


@given(st.lists(prose, max_size=5))
def test_words_in_lower_case(texts):
    holders = Counter(word for text in texts for word in set(text.split()))
    held = scan_texts(texts, "en").lower_case_of(np.ones(len(texts), bool)).tolist()
    found = map(held.count, word_hashes(["The", "Byron", "New York", "德国"]))
    assert [*found] == [holders["the"], holders["byron"], 0, 0]


@given(st.lists(any_text | prose, max_size=4))
def test_pieces_are_cut_out_as_they_were_split(texts):
    pieces = Pieces(texts)
    for row, text in enumerate(texts):
        assert pieces.written(pieces.of(row)) == PIECE_END.split(text)[::2]


@given(any_text)
def test_a_piece_has_the_sum_of_its_key(text):
    assert len({*sums_of([text, key_of(text)]).tolist()}) == 1


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 7, -1, 2**62]))))
def test_counted_codes(cells):
    rows, codes = np.array(cells, np.int64).reshape(-1, 2).T
    counts, columns = count_codes(rows, codes, 4)
    assert {(r, columns[c]): n for (r, c), n in counts.todok().items()} == Counter(
        cells
    )


@given(any_text, st.integers(1, 40), st.sampled_from(["", " ", "\n" * 50]))
def test_a_lead_is_the_start_of_the_folded_text(text, size, gap):
    text = gap.join(["cafe\u0301 bro-\nken", *text.split()] * 9)
    text = "".join(c for c in text if c.isascii() or c == "\u0301")
    assert leading_text(text, size) == " ".join(normalize_text(text).split())[:size]


@given(st.sets(st.integers(0, 9)).map(sorted), st.lists(st.integers(-1, 10)))
def test_found_values(values, wanted):
    expected = [values.index(w) if w in values else -1 for w in wanted]
    assert find(np.array(values, int), np.array(wanted, int)).tolist() == expected


@given(st.lists(st.text("019٧५𝟑²a ,\n\0", max_size=24), max_size=4))
def test_numbers(texts):
    rows, codes = NumberVectorizer()._codes(texts)
    assert [*zip(rows, codes.view("S8"), strict=True)] == [
        (row, b"%d" % int(digits[:8]))
        for row, text in enumerate(texts)
        for digits in re.findall(r"\d+", text)
    ]
