import networkx as nx
import numpy as np
import pytest

import rhg_graph as rg
from tests.fixtures.commands import TOPICS
from tests.fixtures.graphs import topic_graph
from tests.fixtures.speeches import speeches


def angles(matching):
    return matching.to_frame().set_index("word").theta


def degrees_apart(a, b):
    return np.degrees(np.arccos(np.cos(a - b))).dropna()


def test_two_seeds_give_other_points_but_one_layout():
    graph = topic_graph(12, 40)
    first, second = (rg.match(graph, seed=seed) for seed in (0, 1))
    assert not np.isin(first.disc.r, second.disc.r).any()
    assert np.mean(degrees_apart(angles(first), angles(second)) < 20) > 0.9


@pytest.fixture(scope="module")
def parties():
    return [
        rg.word_graph(lines=speeches(), text_field="text", where={"party": party}, preset="map")
        for party in ("Blue", "Red")
    ]


def laid_out_alike(parties, seed=0):
    blue = rg.match(parties[0], seed=seed)
    red = rg.match(parties[1], blue.disc, like=blue)
    return blue, red, degrees_apart(angles(blue), angles(red))


def test_like_keeps_most_words_near_their_angles(parties):
    # So few points leave wide gaps, which one seed's words may have to cross.
    moves = [laid_out_alike(parties, seed)[2] for seed in range(8)]
    assert np.mean([apart.median() for apart in moves]) < 15


def test_like_keeps_the_sectors(parties):
    blue, red, _ = laid_out_alike(parties)
    assert rg.topics(red, like=blue).start.tolist() == rg.topics(blue).start.tolist()


def test_like_lets_a_word_follow_its_new_company(parties):
    # It stops at the edge of their sector, where one seed's few points may put it on either side.
    def nearer_to_cars(matching):
        theta = angles(matching)
        [animals], [cars] = ([each for each in TOPICS if word in each] for word in ("cat", "car"))
        to_animals, to_cars = (
            degrees_apart(theta.drop("mouse").reindex(topic), theta["mouse"]).median()
            for topic in (animals, cars)
        )
        return to_animals - to_cars

    runs = [laid_out_alike(parties, seed)[:2] for seed in range(8)]
    blue, red = np.mean([list(map(nearer_to_cars, run)) for run in runs], axis=0)
    assert blue < 0 < red


def test_like_follows_a_layout_that_the_words_would_not_choose():
    graph = topic_graph(8, 30)
    own = rg.match(graph)
    order = np.array([3, 0, 6, 1, 4, 7, 2, 5]).repeat(30) * 30 + np.tile(np.arange(30), 8)
    other = rg.Matching.from_permutation(graph, own.disc, np.argsort(own.disc.theta)[order])
    found = rg.match(graph, like=other, seed=1)
    assert degrees_apart(angles(other), angles(own)).median() > 40
    assert degrees_apart(angles(other), angles(found)).median() < 15


def test_what_cannot_be_laid_out_alike_is_refused(parties):
    blue, club = rg.match(parties[0]), rg.from_edges(nx.karate_club_graph())
    ball = rg.hyperbolic_graph(len(parties[0]), mean_degree=5, space_dim=3)
    for message, arguments, options in [
        ("share no word", [club], {"like": blue}),
        ("needs a database", [club], {"like": "blue"}),
        ("does not apply to faq", [club], {"like": blue, "method": "faq"}),
        ("A ball has no sectors", [parties[0], ball], {"like": blue}),
        ("Only a disc has sectors", [club], {"like": rg.match(parties[0], ball)}),
    ]:
        with pytest.raises(rg.InputError, match=message):
            rg.match(*arguments, **options)
