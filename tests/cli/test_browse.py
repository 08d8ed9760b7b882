"""`browse`, and the real Neo4j Browser in Chromium."""

import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rhg_graph.server import launch
from rhg_graph.store.browser import HOSTED_BROWSER, browser_url_of
from rhg_graph.store.user_queries import explorations

PATIENCE_MS = 120_000
AWKWARD = "r&d+50%#\"<b>'\\"


def drop_file(page, path):
    transfer = page.evaluate_handle(
        """([bytes, name]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [list(path.read_bytes()), path.name],
    )
    page.get_by_test_id("main").dispatch_event("drop", {"dataTransfer": transfer})


def test_from_the_link_to_a_drawing_without_leaving_the_machine(
    cli, name, tmp_path, page, test_home
):
    # A triangle: left to itself, Browser would also draw the edge that was not asked for.
    (tmp_path / "edges.tsv").write_text(f"{AWKWARD}\tcat\n{AWKWARD}\tdog\ncat\tdog\n")
    cli("load", tmp_path / "edges.tsv", "--edges", "--name", name)
    visit = cli.json("browse", name, "--word", AWKWARD, "--no-open")

    asked, refused = [], []
    page.set_default_timeout(PATIENCE_MS)
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    page.on("requestfailed", lambda r: r.failure == "csp" and refused.append(r.url))
    page.goto(visit["link"])
    page.get_by_test_id("password").fill(test_home.password())
    page.get_by_test_id("connect").click()
    page.get_by_text('"autoComplete": false').wait_for()

    page.get_by_test_id("editor-Run").click()
    nodes = page.locator("g.node")
    expect(nodes).to_have_count(3, timeout=PATIENCE_MS)
    assert {"cat", "dog"} < {text.strip() for text in nodes.all_text_contents()}
    assert page.locator("g.relationship").count() == 2
    assert nodes.locator("circle.b-outline").first.get_attribute("fill") == "#0072B2"

    page.get_by_test_id("cypherFrameSidebarTable").click()
    *answers, drawing = page.locator("tbody tr").all_text_contents()
    assert ["properties" in row for row in (*answers, drawing)] == [False, False, True]

    drop_file(page, Path(visit["favourites"]))
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("explore", exact=True).click()
    for exploration in explorations().values():
        page.get_by_text(exploration.summary[:12]).first.wait_for()

    # The style file, as users of another server import it, parses to what this server sent.
    style = page.get_by_text("node.Word {")
    sent = style.first.text_content()
    drop_file(page, Path(visit["style"]))
    expect(style).to_have_text([sent, sent], timeout=30_000)

    assert {urlsplit(url).hostname for url in set(asked) - set(refused)} - {None} == {"127.0.0.1"}


def test_it_says_how_to_log_in_but_never_shows_the_password(cli, finished, test_home):
    status = test_home.status()
    shown = cli("browse", finished, "--no-open").out
    assert all(
        str(fact) in shown for fact in (status.browser_url, status.uri, status.password_file)
    )
    assert f"queries now use '{finished}'" in shown
    assert test_home.password() not in shown + cli("browse", finished, "--no-open", "--json").out


@pytest.mark.parametrize("screen", [":0", ""])
def test_it_opens_a_browser_only_on_a_screen(cli, finished, monkeypatch, screen):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda link: not opened.append(link))
    monkeypatch.setattr("rhg_graph.cli.explore.sys", type("Linux", (), {"platform": "linux"}))
    for key in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.setenv(key, screen)
    visit = cli.json("browse", finished)
    assert opened == ([visit["link"]] if screen else [])
    assert visit["opened"] is bool(screen)


def test_a_graph_without_the_usual_word_still_gets_a_drawing(cli, cypher, name, tmp_path):
    (tmp_path / "edges.tsv").write_text("a\tb\nb\tc\nc\td\n")
    cli("load", tmp_path / "edges.tsv", "--edges", "--name", name)
    assert cypher(cli.json("browse", name, "--no-open")["query"])


def test_an_unknown_word_gets_close_spellings(cli, finished):
    assert "queen" in cli.error("browse", finished, "--word", "quen", "--no-open")


def test_the_users_own_server_is_asked_for_its_web_port(cli, finished, test_home, monkeypatch):
    address = test_home.start()
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    shown = cli("browse", finished, "--no-open").out
    assert address.browser_url in shown
    assert "NEO4J_PASSWORD" in shown
    assert address.password not in shown
    classic, newer = shown.split("In the newer Browser")
    assert ":config" in classic
    assert "style.grass" in newer
    assert ":config" not in newer


def test_aura_and_https_servers():
    assert browser_url_of("neo4j+s://a1.databases.neo4j.io", {}) == HOSTED_BROWSER
    secure = {"server.https.enabled": "true", "server.https.listen_address": "0.0.0.0:8443"}
    assert browser_url_of("neo4j+s://db.example:7687", secure) == "https://db.example:8443/browser/"


@pytest.mark.slow
def test_a_read_only_database_is_browsed_all_the_same(cli, topic_corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("RHG_GRAPH_HOME", str(tmp_path / "home"))
    usual, frozen = launch.settings, {"server.databases.default_to_read_only": "true"}
    try:
        cli("load", topic_corpus, "--name", "frozen", "--min-count", 1)
        cli("db", "stop")
        monkeypatch.setattr(launch, "settings", lambda *given: usual(*given) | frozen)
        assert "write 'frozen' in place of ''" in cli("browse", "--no-open").out
        assert cli.json("query", "neighbours")
    finally:
        cli("db", "stop")
