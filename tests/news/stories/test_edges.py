"""The features of edges, against plain loops, and the doubts about headlines."""

import numpy as np
import pytest

from sknlpsim import SentenceEncoder, StoryClusterer
from sknlpsim.datasets import load_news
from tests.encoders import Thesaurus

NEWS = [{**d, "date": f"2024-03-0{1 + n % 5}"} for n, d in enumerate(load_news().data)]


@pytest.mark.parametrize("are_new", [False, True])
def test_the_features_equal_plain_loops(are_new):
    graph = StoryClusterer().fit(NEWS[:30])._graph
    edges = graph.edges_from(NEWS[27:], None) if are_new else graph.edges()
    sources = NEWS[27:] if are_new else NEWS[:30]
    ours, among = edges.similarities.toarray(), graph.edges().similarities.toarray()
    languages = np.array([d["lang"] for d in NEWS[:30]])
    for edge, (i, j) in enumerate(zip(edges.rows, edges.columns, strict=True)):
        s, a, b = ours[i, j], ours[i] ** 2, among[j] ** 2
        days = abs(int(sources[i]["date"][-1]) - int(NEWS[j]["date"][-1]))
        ahead = ours[i, languages == languages[j]].max()
        back = among[j, languages == sources[i]["lang"]].max(initial=s)
        expected = {
            "days_apart": np.log(1 + days),
            "same_language": sources[i]["lang"] == languages[j],
            "rank": np.log(1 + min(sum(ours[i] > s), sum(among[j] > s))),
            "shared_neighbors": a @ b / np.sqrt(a @ a * (b @ b)),
            "crowding": (np.log(1 + a @ a) + np.log(1 + b @ b)) / 2,
            "best_in_language": s / np.sqrt(ahead * back),
        }
        found = {name: edges.feature(name)[edge] for name in expected}
        assert found == pytest.approx(
            {k: float(v) for k, v in expected.items()}, abs=1e-5
        )


def test_an_edge_has_the_same_cosine_whatever_the_dates():
    with_dates = StoryClusterer().fit(NEWS)._graph.edges()
    without = StoryClusterer(time_scale=None).fit(NEWS)._graph.edges()
    np.testing.assert_allclose(with_dates.cosines, without.cosines, atol=1e-5)
    assert not without.feature("days_apart").any()


APART = [
    ("Fire destroys warehouse in Leeds", "Leeds hospital hires new chief"),
    ("Museum opens dinosaur gallery", "Museum director resigns over budget"),
    ("Manchester marathon draws thousands", "Manchester council raises parking fees"),
    (
        "Incendio destruye un almacén en Sevilla",
        "El hospital de Sevilla tiene director",
    ),
    (
        "Man killed in crash on M4 near Swindon",
        "Woman killed in crash on A9 near Perth",
    ),
    ("Floods close schools in Carlisle", "Floods close schools in Valencia"),
    ("Two hurt in Swindon house fire", "Two hurt in house fire near Perth"),
    ("Strong earthquake hits Chile", "Strong earthquake hits Japan"),
    ("Earthquake hits northern Chile", "Earthquake hits southern Japan"),
    ("Floods kill dozens in Kenya", "Floods leave dozens dead across Brazil"),
    ("Train derails outside Glasgow", "Train derails in central Spain"),
    ("A hotel opened in Berlin.", "Merkel se reunió ayer con Obama en Berlín."),
    ("Heavy snow closed schools in Madrid", "Забастовка таксистов парализовала Мадрид"),
    ("London stabbing leaves one dead", "Paris stabbing leaves one dead"),
    ("Arsenal beat Chelsea in cup final", "Bayern beat Dortmund in cup final"),
    ("Mann stirbt bei Unfall bei Kassel", "Frau stirbt bei Unfall bei Passau"),
    ("Boeing cuts jobs as orders fall", "Airbus cuts jobs as orders fall"),
    ("Toyota recalls cars over brakes", "Honda recalls cars over brakes"),
    ("Netflix Raises Prices Again", "Spotify Raises Prices Again"),
    ("Lufthansa streicht hunderte Flüge", "Ryanair streicht hunderte Flüge"),
    ("Iberdrola sube el precio de la luz", "Endesa sube el precio de la luz"),
]
TOGETHER = [
    ("Blaze destroys warehouse in Leeds", "Fire destroys warehouse in Leeds"),
    ("VW recalls cars over brakes", "Volkswagen recalls cars over brakes"),
    ("Boeing cuts jobs as orders fall", "Planemaker Boeing cuts jobs"),
    ("Earthquake hits northern Chile", "Earthquake kills five in Chile"),
    ("Obama visits Berlin for talks", "Obama in Germany for talks"),
    ("Fire at Leeds warehouse", "Leeds fire under control"),
    ("Man killed in crash on M4 near Swindon", "M4 closed after crash near Swindon"),
    ("Merkel meets Obama in Berlin", "Obama ve a Merkel en Berlín"),
    ("Stocks fall on weak China export data", "Stocks fall on weak Chinese exports"),
    (
        "Boeing halts 737 deliveries, FAA says",
        "Boeing pauses 737 deliveries in Seattle",
    ),
    ("Scientists discover new frog species", "Biologists discover new frog species"),
]


@pytest.mark.parametrize("pair", APART + TOGETHER)
def test_two_headlines_need_two_words_and_no_clash_of_names(pair):
    for others in [], NEWS:
        labels = StoryClusterer().fit_predict([*pair, *others])
        assert (labels[0] == labels[1]) == (pair in TOGETHER)
    model = StoryClusterer().fit(pair[:1])
    assert (model.predict(pair[1:])[0] == 0) == (pair in TOGETHER)
    assert (model.partial_fit(pair[1:]).n_clusters_ == 1) == (pair in TOGETHER)


def test_with_an_encoder_one_word_and_a_synonym_are_enough():
    pair = ["Quake kills dozens in Izmir", "Tremor slays scores in Izmir"]
    encoder = SentenceEncoder(model=Thesaurus())
    assert StoryClusterer().fit(pair).n_clusters_ == 2
    assert StoryClusterer(encoder=encoder).fit(pair).n_clusters_ == 1
