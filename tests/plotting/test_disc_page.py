from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import rhg_graph as rg
from rhg_graph.evaluation.routing import greedy_routing
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.plotting.disc_map import View, disc_map
from rhg_graph.plotting.disc_page import write_page
from tests.fixtures.maps import AWKWARD, MARKUP, animal_map, random_map, topic_map
from tests.fixtures.routes import directed_network, routed_network
from tests.fixtures.waiting import wait_until

_EXPOSE_MODULES = """async () => {
  const { imports } = JSON.parse(document.querySelector("[type=importmap]").textContent);
  for (const name in imports)
    for (const entry of Object.entries(await import(name))) Reflect.set(window, ...entry);
}"""


class Reader:
    """Uses the page as a person would, and reads back where things were drawn."""

    def __init__(self, page, path):
        self.page, self.path = page, path

    def open(self, disc, link="", *, motion="reduce", **view):
        write_page(disc, View(**view), self.path)
        self.page.emulate_media(reduced_motion=motion)
        self.page.goto(self.path.as_uri() + link)
        return disc

    def read(self, expression):
        expect(self.page.locator("canvas")).to_have_attribute("aria-busy", "false", timeout=30_000)
        self.page.evaluate(_EXPOSE_MODULES)
        return self.page.evaluate(expression)

    def find(self, text):
        self.page.keyboard.press("/")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")

    def pixel(self, word):
        x, y = self.read(f"[scene.x[{word}], scene.y[{word}]]")
        box = self.page.locator("canvas").bounding_box()
        return box["x"] + x, box["y"] + y

    def dots(self):
        """Complex numbers, with the picture's rim as the unit circle."""
        x, y = self.read("[[...scene.x], [...scene.y]]")
        return self.in_disc(x, y)

    def in_disc(self, x, y):
        width, height, radius = self.read("[camera.width, camera.height, camera.radius]")
        return (np.array(x) - width / 2 - 1j * (np.array(y) - height / 2)) / radius


@pytest.fixture
def reader(page, tmp_path):
    """Every test also checks that the page logs no error and fetches nothing."""
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message))
    page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent))
    yield Reader(page, tmp_path / "disc.html")
    assert trouble == []


def in_poincare_disc(disc):
    return np.tanh(disc.zeta * disc.r / 2) * np.exp(1j * disc.theta)


def test_words_with_markup_stay_text(reader, page):
    reader.open(random_map(40, first=AWKWARD, title=MARKUP))
    for word in AWKWARD:
        reader.find(word)
        assert page.text_content("#word") == word
    page.reload()
    assert page.text_content("#word") == AWKWARD[-1]
    page.go_back()
    expect(page.locator("#word")).to_have_text(AWKWARD[-2])
    page.mouse.move(*reader.pixel(0))
    assert page.text_content("#tip b") == page.text_content("h1") == MARKUP
    assert page.title().startswith(MARKUP)
    assert page.locator("img").count() == 0


def test_the_page_refuses_any_script_but_its_own(page, tmp_path):
    write_page(random_map(5), View(), path := tmp_path / "disc.html")
    others = '<script>window.ran = 1</script><script src="data:,window.ran = 1"></script>'
    path.write_text(path.read_text().replace("</body>", f"{others}</body>"))
    page.goto(path.as_uri())
    assert Reader(page, path).read("[typeof ran, wordCount]") == ["undefined", 5]


def test_search_puts_the_exact_word_first_and_forgives_capitals_and_accents(reader, page):
    reader.open(random_map(20, first=["decaf", "cafés", "café", "Cafe", "New_York"]))
    page.fill("#search", "Cafe")
    assert page.get_by_role("option").all_text_contents() == ["Cafe", "café", "cafés"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert page.text_content("#word") == "café"
    page.fill("#search", "new york")
    page.get_by_role("option").click()
    assert page.text_content("#word") == "New_York"
    reader.find("zebra")
    assert page.text_content("#matches") == "No such word"


def test_search_takes_words_in_any_order_and_shows_long_labels_whole(reader, page):
    page.set_viewport_size({"width": 390, "height": 844})
    long = [f"Abnormal morphology of the distal phalanx of the finger {n}" for n in range(8)]
    labels = ["Nuclear pulverulent cataract", "Nuclear cataract", "Cataract", *long]
    disc = random_map(len(labels))
    reader.open(replace(disc, graph=replace(disc.graph, labels=labels)))
    for typed, found in [("cataract nuclear", labels[:2]), ("nuclear cat", labels[1::-1])]:
        page.fill("#search", typed)
        expect(page.get_by_role("option")).to_contain_text(found)
        expect(page.get_by_role("option")).to_have_count(2)
    page.fill("#search", "finger distal")
    rows = page.get_by_role("option")
    assert rows.evaluate_all("rows => rows.map((x) => x.scrollWidth - x.clientWidth)") == [0] * 8
    page.keyboard.press("ArrowUp")
    expect(rows.last).to_be_in_viewport()


def test_hovering_tells_the_facts_and_a_click_applies_the_mobius_map(reader, page):
    disc = reader.open(random_map(30, radius=2, zeta=2), labels=0, motion="no-preference")
    assert reader.dots() == pytest.approx(disc.r / disc.r.max() * np.exp(1j * disc.theta))
    page.mouse.move(*reader.pixel(9))
    facts = f"r {disc.r[9]:.3f} · θ {disc.theta[9]:.3f}\ndegree 6 · count 30"
    assert page.text_content("#tip span") == facts

    page.mouse.click(*reader.pixel(9))
    page.get_by_text("Poincaré", exact=True).click()
    z = in_poincare_disc(disc)
    assert reader.dots() == pytest.approx((z - z[9]) / (1 - z[9].conjugate() * z), abs=1e-9)
    lengths = distance(disc.r[9], disc.theta[9], disc.r, disc.theta, zeta=2)
    rows = zip(*disc.neighbours(9, 12), strict=True)
    cells = [(disc.words[word], f"{pmi:.2f}", f"{lengths[word]:.2f}") for word, pmi in rows]
    assert page.locator("td").all_text_contents() == [cell for row in cells for cell in row]


def test_a_far_words_neighbours_are_spread_apart_in_the_order_of_their_distances(reader):
    disc = reader.open(random_map(200, radius=16))
    word = int(disc.r.argmax())
    reader.find(disc.words[word])
    near = disc.neighbours(word, 12)[0]
    pixels = [complex(*reader.pixel(other)) for other in near]
    assert min(abs(a - b) for a, b in combinations(pixels, 2)) > 24
    lengths = distance(disc.r[word], disc.theta[word], disc.r[near], disc.theta[near])
    assert np.argsort(abs(reader.dots()[near])).tolist() == np.argsort(lengths).tolist()


@pytest.mark.parametrize("radius", [30, 300])
def test_distances_survive_the_map_where_cartesian_coordinates_fail(reader, radius):
    r = radius - np.array([0, 0, 1, 2, 0.5, radius])
    theta = np.array([0, 3, -1, 0, 0, 0]) * np.exp(-radius) + [0, 0, 0, 0, 2, 0]
    reader.open(random_map(6, first=["far"], r=r, theta=theta))
    reader.find("far")
    expected = distance(r[0], theta[0], r, theta)
    assert reader.read("[...scene.distances]") == pytest.approx(expected, rel=1e-12)
    a, b = reader.dots()[1:3]
    between = 2 * np.arctanh(abs((a - b) / (1 - a.conjugate() * b)))
    assert between == pytest.approx(distance(r[1], theta[1], r[2], theta[2]))

    # A flight from word 4 keeps an even pace right up to its landing on word 0.
    left = reader.read(f"""[{radius}, 3, 0.1].map((left) => distance(pointOf(0),
        between(pointOf(4), pointOf(0), {expected[4]}, {expected[4]} - left)))""")
    assert left == pytest.approx([radius, 3, 0.1])


def test_lines_are_true_geodesics_after_a_drag(reader, page):
    disc = reader.open(random_map(30, radius=3), projection="poincare")
    page.mouse.move(790, 400)
    page.mouse.down()
    page.mouse.move(890, 450, steps=4)
    page.mouse.up()
    expect(page.locator("#card")).to_be_hidden()
    w = reader.dots()
    moved = 2 * np.arctanh(abs((w - w[0]) / (1 - w[0].conjugate() * w)))
    assert moved == pytest.approx(distance(disc.r[0], disc.theta[0], disc.r, disc.theta))
    old_centre = reader.read("scene.arc(ORIGIN, ORIGIN, 1)[0]")
    assert (old_centre["x"] + 300, old_centre["y"]) == pytest.approx((890, 450), abs=5)

    pixels = reader.read("scene.arc(pointOf(3), pointOf(4), 64).map(({x, y}) => [x, y])")
    arc = reader.in_disc(*np.transpose(pixels))
    assert arc[[0, -1]] == pytest.approx(w[[3, 4]])
    # Moving one end to the centre must straighten a geodesic.
    straight = (arc[1:] - arc[0]) / (1 - arc[0].conjugate() * arc[1:])
    assert np.ptp(np.angle(straight)) < 1e-9


def test_keys_move_magnify_and_reset(reader, page):
    disc = reader.open(random_map(30))
    home = reader.dots()
    page.keyboard.press("ArrowRight")
    assert reader.read("Math.cos(camera.centre.theta + camera.centre.offset)") == 1
    assert reader.read("camera.centre.r") > 0
    page.keyboard.press("+")
    assert reader.read("camera.zoom") == 1.5
    page.keyboard.press("Escape")
    assert reader.dots() == pytest.approx(home)
    reader.find(disc.words[7])
    for selected in ([7], []):
        page.keyboard.press("Escape")
        assert reader.dots() == pytest.approx(home)
        assert reader.read("scene.selected") == selected
    page.keyboard.press("p")
    assert reader.dots() == pytest.approx(in_poincare_disc(disc))


def test_ten_thousand_words_keep_their_labels_apart_on_a_phone(reader, page):
    page.set_viewport_size({"width": 360, "height": 640})
    disc = reader.open(random_map(10_000, first=["W" * 1000], radius=12), highlighted=(0,))
    assert page.text_content("#word") == disc.words[0]
    labels = reader.read("scene.board.labels.map((l) => [l.left, l.top, l.width, l.height])")
    assert len(labels) > 20
    for a, b in combinations(np.array(labels), 2):
        assert ((a[:2] + a[2:] <= b[:2]) | (b[:2] + b[2:] <= a[:2])).any()
    assert reader.read("document.documentElement.scrollWidth") == 360


def test_a_hierarchy_can_be_walked_from_its_card(reader, page):
    reader.open(animal_map())
    reader.find("dog")
    page.get_by_role("button", name="mammal").click()
    assert page.locator("td:nth-child(2)").all_text_contents() == ["parent", "child", "child"]
    assert reader.dots()[4] == 0


def test_a_terms_card_lists_every_child_and_the_largest_branch_first(reader, page):
    tree = nx.DiGraph((f"c{n}", "root") for n in range(23))
    generator = np.random.default_rng(0)
    for n in range(300):
        tree.add_edges_from((f"t{n}", above) for above in generator.choice(list(tree)[2:], 2))
    disc = replace(random_map(len(tree)), graph=rg.from_edges(tree))
    reader.open(disc, "#word=root")
    assert page.text_content("#tally") == "0 parents, 23 children"
    children = page.locator("#neighbours button").all_text_contents()
    branches = {child: len(nx.ancestors(tree, child)) for child in tree.predecessors("root")}
    assert children == sorted(branches, key=lambda child: (-branches[child], child))
    assert [disc.words[word] for word in reader.read("scene.marked")] == ["root", *children[:12]]
    assert page.get_attribute("#search", "placeholder") == "Find a term"


def test_a_click_on_a_named_dot_takes_it_even_beside_a_neighbour(reader, page):
    r, theta = np.linspace(1, 3, 12), np.arange(12) / 2
    # Word 1 is a neighbour of the chosen word, and word 9 is not.
    r[9], theta[9] = r[1] - 0.07, theta[1]
    disc = reader.open(random_map(12, r=r, theta=theta), highlighted=(0,))
    assert 6 < np.hypot(*np.subtract(reader.pixel(9), reader.pixel(1))) < 14
    assert 9 in reader.read("scene.board.labels.filter((x) => !x.strong).map((x) => x.word)")
    page.mouse.click(*reader.pixel(9))
    assert page.text_content("#word") == disc.words[9]


def test_a_zoomed_link_gives_the_same_view_on_a_phone(reader, page):
    r, theta = np.array([0, 1, 1.2, 1, 2]), np.array([0, 0, 0, 3, 5])
    reader.open(random_map(5, first=["hub"], r=r, theta=theta), "#word=hub")
    plain = page.url
    page.mouse.move(*reader.pixel(2))
    page.mouse.wheel(0, -400)
    page.wait_for_url("**zoom=*")
    seen = reader.dots()
    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    assert reader.dots() == pytest.approx(seen, abs=1e-3)
    # Left to itself, so small a screen would choose otherwise.
    page.goto(plain)
    expect(page.locator("#spread")).to_have_attribute("aria-pressed", "true")


def test_maps_in_a_notebook_work_apart_and_leave_it_alone(reader, page):
    club = nx.karate_club_graph()
    maps = [rg.fit(rg.from_edges(nx.relabel_nodes(club, {0: x}))) for x in (MARKUP, "a&amp;b")]
    cells = "".join(found._repr_html_() for found in maps)
    reader.path.write_text(f'<meta charset="utf-8">{cells}', encoding="utf-8")
    page.goto(reader.path.as_uri())
    first, second = page.main_frame.child_frames
    expect(first.locator("canvas")).to_have_attribute("aria-busy", "false", timeout=30_000)
    assert min(first.locator("canvas").bounding_box()[side] for side in ("width", "height")) > 600
    steps, zoom = page.evaluate("history.length"), "import('camera.js').then((x) => x.camera.zoom)"

    page.mouse.move(800, 300)
    page.mouse.wheel(0, 100)
    page.wait_for_function("scrollY === 100")
    for frame, name in [(second, "a&amp;b"), (first, MARKUP)]:
        frame.get_by_placeholder("Find a node").fill(name)
        page.keyboard.press("Enter")
        expect(frame.locator("#word")).to_have_text(name)
    first.locator("canvas").hover()
    page.mouse.wheel(0, -300)
    wait_until(lambda: first.evaluate(zoom) > 1)
    assert second.evaluate(zoom) == 1
    assert (page.url, page.evaluate("history.length")) == (reader.path.as_uri(), steps)
    assert [frame.locator("img").count() for frame in page.frames] == [0, 0, 0]


def map_of(network):
    graph = rg.from_edges(network.graph, keep_direction=network.graph.is_directed())
    return disc_map("net", graph, network.points, "hand")


def test_a_directed_card_lists_a_neighbour_once_with_its_links_out_and_in(reader, page):
    network = directed_network(2)
    graph = network.graph
    word = next(
        w
        for w in graph
        if {*graph.succ[w]} & {*graph.pred[w]} and graph.pred[w].keys() - graph.succ[w].keys()
    )
    reader.open(map_of(network), f"#word={word}", edges=True)
    assert reader.read("data.lineStarts.length") == graph.to_undirected().size()
    weights = {(a, b): str(weight) for a, b, weight in graph.edges(data="weight")}
    around = sorted({*nx.all_neighbors(graph, word)})
    cells = page.locator("#neighbours td").all_text_contents()
    assert sorted(np.reshape(cells, (-1, 3)).tolist()) == [
        [x, weights.get((word, x), "–"), weights.get((x, word), "–")] for x in around
    ]
    assert page.locator("#card th").all_text_contents() == [
        f"{len(around)} neighbours",
        "out",
        "in",
    ]
    assert f"out · {graph.in_degree[word]} in" in page.text_content("#facts")


def test_directed_routes_succeed_as_often_as_the_score_says(reader):
    disc = reader.open(map_of(directed_network(2)))
    arrived = reader.read("""data.words.flatMap((_, a) => data.words.map((_, b) => findRoute(a, b)))
      .filter(({ shortest }) => shortest?.length > 1).map(({ arrived }) => arrived)""")
    score = greedy_routing(disc.graph, disc.points, np.random.default_rng(0))
    assert (len(arrived), np.mean(arrived)) == (score.routes, score.greedy_success)


@pytest.mark.parametrize(
    ("make", "dim"), [(routed_network, 2), (routed_network, 3), (directed_network, 3)]
)
def test_routes_arrive_and_fail_as_they_should(reader, page, make, dim):
    network = make(dim)
    reader.open(map_of(network))
    outcomes = set()
    for start, end in network.pairs:
        hops, arrived, shortest = network.route(start, end)
        card, cells = page.evaluate(_SHOW_ROUTE, f"#word={start}&to={end}")
        assert cells[::3] == hops
        assert cells[2::3] == [f"{network.distance(hop, end):.2f}" for hop in hops]
        assert f"{'Arrived in' if arrived else 'Failed after'} {len(hops) - 1} hop" in card
        assert ("No path" if shortest is None else f"shortest path has {shortest} hop") in card
        outcomes.add((arrived, shortest is None))
    assert outcomes == {(True, False), (False, False), (False, True)}


_SHOW_ROUTE = """async (link) => {
  location.hash = link;
  await new Promise((done) => addEventListener("hashchange", done));
  const cells = [...document.querySelectorAll("#hops td")];
  return [document.getElementById("route").innerText, cells.map((cell) => cell.textContent)];
}"""


def test_a_network_has_a_legend_and_a_route_between_two_picked_nodes(reader, page):
    disc = random_map(12)
    described = {"labels": [MARKUP, "Oslo", *[None] * 10], "attributes": {"k": [MARKUP, None] * 6}}
    graph = replace(disc.graph, counts=None, **described)
    reader.open(replace(disc, graph=graph, description="12 nodes"), colour="k", edges=True)
    assert page.locator("#legend bdi").all_text_contents() == [MARKUP, "no value"]
    assert "word" not in page.inner_text("body")
    reader.find("oslo")
    page.click("#start-route")
    page.mouse.click(*reader.pixel(0))
    assert page.text_content("#ends") == f"Oslo → {MARKUP}"
    page.click("#reverse")
    assert page.url.endswith(f"#word={disc.words[0]}&to={disc.words[1]}")
    assert page.locator("img").count() == 0


def test_neighbours_that_share_a_pixel_are_parted_and_each_takes_its_click(reader, page):
    disc = reader.open(random_map(400, radius=25))
    reader.find(disc.words[200])
    others = disc.neighbours(200, 12)[0]
    pixels = np.array([reader.pixel(other) for other in others]) @ [1, 1j]
    assert min(abs(a - b) for a, b in combinations(pixels, 2)) > 40
    # The second click of a double click must not walk on.
    page.mouse.dblclick(pixels[3].real, pixels[3].imag)
    assert page.text_content("#word") == disc.words[others[3]]
    page.locator("#neighbours button").first.dblclick()
    assert page.text_content("#word") == disc.words[disc.neighbours(others[3], 1)[0][0]]


def test_a_link_reopens_the_view(reader, page):
    reader.open(random_map(30, first=["king", "moon"]), highlighted=(1,))
    page.goto(page.url + "#word=King")
    expect(page.locator("#word")).to_have_text("king")
    for key in ["p", "Escape", "ArrowUp", "+", "ArrowLeft"]:
        page.keyboard.press(key)
    seen = reader.dots()
    page.reload()
    assert reader.dots() == pytest.approx(seen, abs=1e-3)
    page.go_back()
    expect(page.locator("#word")).to_have_text("moon")
    page.goto(page.url + "#word=zebra")
    expect(page.locator("#notice")).to_contain_text("no word “zebra”")


def test_the_list_says_what_it_leaves_out_and_is_in_reach_on_a_phone(reader, page):
    page.set_viewport_size({"width": 360, "height": 640})
    star = nx.star_graph(["hub", *(f"n{leaf:02}" for leaf in range(18))])
    nx.set_edge_attributes(star, 0.004, "weight")
    reader.open(replace(random_map(19), graph=rg.from_edges(star)), "#word=hub", neighbours=11)
    assert page.text_content("#tally") == "11 of 18 neighbours"
    expect(page.locator("#neighbours td").nth(1)).to_have_text("0.0040")
    expect(page.locator("#neighbours td").first).to_be_in_viewport()
    canvas, buttons = (page.locator(part).bounding_box() for part in ("canvas", "nav"))
    assert canvas["y"] + canvas["height"] <= buttons["y"]


@pytest.mark.parametrize("size", [(1280, 800), (360, 640)])
def test_topics_are_named_round_the_rim_and_open_on_their_words(reader, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    disc = reader.open(topic_map())
    assert page.locator("#topic-list bdi").all_text_contents() == [x.name for x in disc.topics]
    boxes, frame = reader.read("topics.boxes"), page.locator("canvas").bounding_box()
    places = reader.in_disc(*np.transpose([[box["x"], box["y"]] for box in boxes]))
    assert len(boxes) == len(disc.topics) and (abs(places) > 1).all()
    for box in boxes:
        assert box["up"] - 5 <= min(box["x"], frame["width"] - box["x"])
        assert box["up"] - 5 <= min(box["y"], frame["height"] - box["y"])

    page.mouse.click(frame["x"] + boxes[2]["x"], frame["y"] + boxes[2]["y"])
    page.reload()
    typical = page.locator("#topic-list p:visible button")
    assert typical.all_text_contents() == disc.topics[2].words[:24]
    assert reader.read("scene.marked") == disc.typical[2][:24]
    typical.first.click()
    assert page.text_content("#word") == disc.topics[2].words[0]
    expect(page.locator("#facts")).to_contain_text(f"topic: {disc.topics[2].name}")
    page.go_back()
    expect(typical.first).to_be_in_viewport()
    assert page.locator("img").count() == 0


def test_the_topics_bands_stay_curved_from_a_word_near_the_rim(reader, page):
    disc = topic_map()
    reader.open(disc, f"#word={disc.words[np.argmax(disc.r)]}&view=poincare")
    longest = reader.read(
        """(() => {
          const steps = [];
          let last;
          pen.beginPath = () => (last = null);
          pen.lineTo = (x, y) => {
            if (last) steps.push(Math.hypot(x - last[0], y - last[1]));
            last = [x, y];
          };
          topics.draw(scene);
          return Math.max(...steps) / camera.unit;
        })()"""
    )
    assert 0 < longest < 0.1


@pytest.mark.parametrize("is_tree", [False, True])
def test_on_a_phone_each_neighbour_has_a_label_that_takes_its_tap(reader, page, is_tree):
    page.set_viewport_size({"width": 390, "height": 844})
    disc = random_map(400, radius=25)
    if is_tree:
        tree = nx.bfs_tree(nx.balanced_tree(11, 2), 0).reverse()
        labels = {node: f"Abnormal morphology of the part number {node}" for node in tree}
        nx.set_node_attributes(tree, labels, "label")
        disc = replace(random_map(len(tree), radius=25), graph=rg.from_edges(tree))
    word = disc.words.index("3") if is_tree else 200
    reader.open(disc, f"#word={disc.words[word]}")
    frame, others = page.locator("canvas").bounding_box(), disc.neighbours(word, 12)[0].tolist()
    labels = {each["word"]: each for each in reader.read("scene.board.labels")}
    assert {word, *others} <= labels.keys()
    assert len({labels[other]["text"] for other in others}) == len(others)
    for other in others:
        x, y = (labels[other][a] + labels[other][b] / 2 for a, b in _LABEL_SPANS)
        assert reader.read(f"scene.wordAt({x}, {y})") == other
    page.mouse.click(frame["x"] + x, frame["y"] + y)
    assert page.text_content("#word") == disc.names[others[-1]]


_LABEL_SPANS = ("left", "width"), ("top", "height")
