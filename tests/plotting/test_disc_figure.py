from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.image import imread
from matplotlib.patches import Wedge
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

import rhg_graph as rg
from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.plotting.disc_figure import compose, draw_disc
from rhg_graph.plotting.disc_map import View
from rhg_graph.plotting.style import new_figure
from tests.fixtures.maps import AWKWARD, MARKUP, animal_map, random_map, topic_map

CAPTIONS = 3


def drawn(disc, view):
    """The axes, and each text's rectangle as rendered, turned with it."""
    with new_figure(10, 10, layout=None) as figure:
        compose(figure, disc, view, embedded=False)
        figure.draw_without_rendering()
        (axes,) = figure.axes
        outlines = []
        for text in axes.texts:
            angle, anchor = text.get_rotation(), axes.transData.transform(text.get_position())
            text.set_rotation(0)
            corners = text.get_window_extent().corners()[[0, 1, 3, 2, 0]]
            outlines.append(Path(Affine2D().rotate_deg_around(*anchor, angle).transform(corners)))
    return axes, outlines


@pytest.mark.parametrize("projection", ["native", "poincare"])
def test_labels_meet_neither_each_other_nor_the_edge(projection):
    disc = random_map(1500, first=[*AWKWARD, "W" * 1000], title="W" * 200)
    axes, outlines = drawn(disc, View(projection=projection, highlighted=(0, 9, 700)))
    assert len(outlines) > 180
    assert not [pair for pair in combinations(outlines, 2) if Path.intersects_path(*pair)]
    assert all(axes.bbox.count_contains(outline.vertices) == 5 for outline in outlines)


@pytest.mark.parametrize(
    "starts", [(1,), (0.3, 0.4, 0.5, 2, 3, 5), *(np.arange(n) / n * 6 for n in (20, 60))]
)
def test_topics_are_named_outside_the_rim_and_meet_nothing(starts):
    disc = topic_map(starts)
    axes, outlines = drawn(disc, View(labels=40))
    named = [text for text in axes.texts[:-CAPTIONS] if text.get_weight() == "bold"]
    assert [x.get_text().split()[0] for x in named[1:]] == [x.words[0] for x in disc.topics[1:]]
    assert min(np.hypot(*text.get_position()) for text in named) > axes.patches[0].radius
    assert not [pair for pair in combinations(outlines, 2) if Path.intersects_path(*pair)]
    assert all(axes.bbox.count_contains(outline.vertices) == 5 for outline in outlines)


@pytest.mark.parametrize("labels", [0, 1, 25])
def test_the_number_of_labels_is_as_asked(labels):
    axes, _ = drawn(random_map(400), View(labels=labels))
    assert len(axes.texts) == labels + CAPTIONS


def test_a_highlighted_word_and_its_neighbours_are_named_and_joined():
    disc = random_map(400)
    axes, _ = drawn(disc, View(labels=0, highlighted=(200,)))
    assert {text.get_text() for text in axes.texts[:-CAPTIONS]} == set(disc.words[197:204])
    lines, dots = parts(axes)
    ends = np.array([line[[0, -1]] for line in lines])
    assert ends[:, 0] == pytest.approx(dots[[200] * 6])
    assert ends[:, 1] == pytest.approx(dots[disc.neighbours(200, 6)[0]])


@pytest.mark.parametrize("projection", ["native", "poincare"])
def test_dots_lie_where_the_projection_puts_them(projection):
    disc = random_map(50, radius=3, zeta=2)
    axes, _ = drawn(disc, View(projection=projection, labels=0))
    share = disc.r / disc.r.max() if projection == "native" else np.tanh(disc.r)
    dots = parts(axes)[1] @ [1, 1j] / axes.patches[0].radius
    assert dots == pytest.approx(share * np.exp(1j * disc.theta))


@pytest.mark.parametrize("radius", [5, 35])
def test_every_edge_is_drawn_as_the_shortest_way_between_its_ends(radius):
    disc = random_map(30, radius=radius)
    axes, _ = drawn(disc, View(edges=True, labels=0))
    lines, dots = (np.array(part) @ [1, 1j] for part in parts(axes))
    ends = abs(lines[:, [0, -1], None] - dots).argmin(axis=2)
    assert sorted(map(tuple, ends)) == sorted(zip(*disc.graph.ends, strict=True))
    r, theta = abs(lines) / axes.patches[0].radius * disc.r.max(), np.angle(lines)
    steps = distance(r[:, :-1], theta[:, :-1], r[:, 1:], theta[:, 1:])
    direct = distance(
        disc.r[ends[:, 0]], disc.theta[ends[:, 0]], *np.array([disc.r, disc.theta])[:, ends[:, 1]]
    )
    assert steps.sum(axis=1) == pytest.approx(direct, rel=1e-3)


def test_the_legend_fits_beside_the_disc_and_has_the_colours_of_the_dots():
    disc = random_map(60)
    kinds = [["W" * 99, "$x^$", None][word % 3] for word in range(60)]
    disc = replace(disc, graph=replace(disc.graph, attributes={"kind": kinds}))
    axes, _ = drawn(disc, View(colour="kind", labels=0))
    legend = axes.get_legend()
    box, circle = legend.get_window_extent(), axes.patches[0].get_window_extent()
    assert axes.bbox.count_contains(box.corners()) == 4 and box.x0 > circle.x1
    texts = [text.get_text() for text in legend.texts]
    assert texts[3:] == ["20"] * 3
    swatches = {x: y.get_color() for x, y in zip(texts, legend.legend_handles, strict=True)}
    (dots,) = axes.collections
    words = abs(np.angle(dots.get_offsets() @ [1, 1j] / np.exp(1j * disc.theta[:, None])))
    for word, colour in zip(words.argmin(axis=0), dots.get_facecolors(), strict=True):
        assert (colour[:3] == swatches[["W" * 25 + "…", "$x^$", "no value"][word % 3]]).all()


def test_a_scale_fits_beside_the_disc_and_runs_upwards():
    disc = random_map(60)
    disc = replace(disc, graph=replace(disc.graph, attributes={"$x^$": [None, *range(59)]}))
    axes, _ = drawn(disc, View(colour="$x^$", labels=0))
    (bar,) = axes.child_axes
    assert axes.bbox.count_contains(bar.get_tightbbox().corners()) == 4
    assert not bar.get_tightbbox().overlaps(axes.get_legend().get_window_extent())
    numbers = [int(text.get_text()) for text in bar.get_yticklabels()]
    assert bar.get_yticks() * 58 == pytest.approx(numbers)


def test_a_networks_greatest_hubs_are_named_before_its_topics_typical_nodes():
    network = nx.relabel_nodes(nx.powerlaw_cluster_graph(400, 3, 0.5, seed=0), "n{}".format)
    axes, *_ = rg.plot(rg.fit(rg.from_edges(network)), topics=True, labels=10).axes
    named = [text.get_text() for text in axes.texts if text.get_text() in network]
    degrees = sorted((degree for _, degree in network.degree), reverse=True)
    assert [network.degree[node] for node in named] == degrees[:10]


def test_a_table_of_topics_is_drawn_as_it_is():
    found = rg.fit(rg.from_edges(nx.ring_of_cliques(12, 6)))
    table = rg.topics(found, count=5).assign(name=list("ABCDE"))
    axes, *_ = rg.plot(found, topics=table[::-1], labels=0).axes
    assert [text.get_text() for text in axes.texts[:-CAPTIONS]] == list("ABCDE")
    starts = [patch.theta1 for patch in axes.patches if isinstance(patch, Wedge)]
    assert np.radians(starts) == pytest.approx(table["start"], abs=0.01)
    with pytest.raises(InputError, match="leave a gap"):
        rg.plot(found, topics=table[:3])


def test_a_small_hierarchy_shows_its_branches_and_every_name():
    axes, _ = drawn(animal_map(), View())
    assert len(parts(axes)[0]) == 5
    assert {text.get_text() for text in axes.texts[:-CAPTIONS]} == set(animal_map().words)


def test_words_stay_text_in_an_svg_file_that_repeats_exactly(tmp_path):
    disc = random_map(11, first=[*AWKWARD, "東京", "bell\a"], title="$a^$ <b>")
    for name in ("a.svg", "b.SVG"):
        draw_disc(disc, View(), tmp_path / name)
    texts = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert texts >= {*AWKWARD[1:], MARKUP[:47] + "…", "東京", "bell�", "$a^$ <b>"}
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.SVG").read_bytes()


def test_letters_that_no_font_has_are_reported_once(tmp_path):
    unassigned = "\U000e0fff"
    with pytest.warns(RhgWarning, match="drawn as boxes") as caught:
        draw_disc(random_map(2, first=[unassigned, unassigned * 2]), View(), tmp_path / "a.png")
    assert len(caught) == 1
    assert imread(tmp_path / "a.png").shape[:2] == (1600, 1600)


def test_one_word_at_the_centre_is_drawn():
    axes, _ = drawn(random_map(1, first=["alone"], r=np.zeros(1)), View(highlighted=(0,)))
    assert axes.texts[0].get_text() == "alone"


def parts(axes):
    lines = [c.get_segments() for c in axes.collections if isinstance(c, LineCollection)]
    (dots,) = [c.get_offsets().data for c in axes.collections if isinstance(c, PathCollection)]
    return [line for group in lines for line in group], dots
