import json
import re
import subprocess
import sys

import pytest

from rhg_graph.core import limits
from rhg_graph.evaluation import pair_sets
from rhg_graph.thesis import run
from rhg_graph.thesis.rows import ROWS

CORPUS = "$a_$ <img src=x>"
MARKUP = "<script>x</script>"
# The whole command in a process of its own, where the published sets cannot be had.
COMMAND = """
import sys
from rhg_graph.evaluation import pair_sets
from rhg_graph.cli.app import main
pair_sets.SOURCE_URL = "/no-scheme/"
sys.modules["neo4j"] = None
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory, topic_corpus, topic_pairs):
    home = tmp_path_factory.mktemp("reproduce")
    corpus, pairs, folder = home / f"{CORPUS}.txt", home / "$b^$ <i>.tsv", home / "new" / "report"
    corpus.write_text(topic_corpus.read_text() + f"\n{MARKUP} &amp;" * 30)
    pairs.write_text(topic_pairs.read_text())
    arguments = ["reproduce", corpus, "--output", folder, "--pairs", pairs, "--tokenised", "--json"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RHG_GRAPH_CACHE", str(home / "cache"))
        done = subprocess.run(
            [sys.executable, "-c", COMMAND, *arguments, "--min-count", "1"],
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    return folder, done


@pytest.fixture
def offline(monkeypatch, web_server, tmp_path):
    monkeypatch.setattr(pair_sets, "SOURCE_URL", web_server.url + "/")
    monkeypatch.setenv("RHG_GRAPH_CACHE", str(tmp_path / "cache"))


def test_results_hold_one_object_for_each_method_and_set(report):
    folder, done = report
    results = json.loads((folder / "results.json").read_text())
    assert json.loads(done.stdout) == results
    assert sorted((row["method"], row["pairs"]) for row in results) == sorted(
        (method, name) for method in ROWS for name in ("WS353", "SimLex999", "$b^$ <i>")
    )
    own = {row["method"]: row for row in results if row["pairs"] == "$b^$ <i>"}
    for row in own.values():
        assert row["low"] <= row["spearman"] <= row["high"]
        assert (row["used"], row["total"], row["thesis_text8"]) == (153, 153, None)
    for method in ("umeyama", "align", "random", "fitted", "euclidean", "discs-8", "gaussian-8"):
        assert len(own[method]["runs"]) == 5 and own[method]["spread"] is not None
    assert len(own["ball-6"]["runs"]) == len(own["sphere-6"]["runs"]) == 3
    for method in ("ppmi", "bpmi", "align", "ball-3", "sphere-3", "discs-100", "gaussian-100"):
        assert own[method]["low"] > own["random"]["high"]


def test_missing_sets_are_named_and_parts_are_timed(report):
    folder, done = report
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["missing_sets"] == ["WS353-SIM", "WS353-REL"]
    assert "WS353-SIM, WS353-REL" in done.stderr
    assert set(summary["seconds"]) > {*ROWS, "total"}
    assert summary["verdicts"]["align-above-chance"]["outcome"] == "supported"
    assert summary["verdicts"]["ball-beats-sphere"]["outcome"] != "not tested"
    assert [(b["space_dim"], b["is_sparser"]) for b in summary["balls"]][::2] == [
        (3, False),
        (12, True),
    ]


def test_the_page_stands_alone_and_keeps_names_as_text(report, page, tmp_path):
    alone = tmp_path / "index.html"
    alone.write_bytes((report[0] / "index.html").read_bytes())
    page.goto(alone.as_uri())
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == len(list(report[0].glob("*.png"))) == 9 and all(widths)
    assert page.inner_text("h1").endswith(CORPUS)
    assert MARKUP in page.inner_text("body") and page.locator("script").count() == 0
    row = page.locator("tr", has=page.locator("code", has_text="umeyama")).first
    assert row.locator(".published").all_inner_texts() == ["0.263"]


def test_the_page_opens_with_a_summary_and_keeps_its_evidence_on_a_phone(report, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto((report[0] / "index.html").as_uri())
    summary = page.inner_text("h1 + #summary")
    assert "do become word vectors" in summary and "Align is not the thesis's matcher" in summary
    assert f"{CORPUS} is too small to decide" in summary
    boxes = [cell.bounding_box() for cell in page.locator(".evidence").all()]
    assert len(boxes) > 20 and all(box["x"] + box["width"] <= 360 for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_pairs_are_whole_on_a_phone(report, page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((report[0] / "index.html").as_uri())
    for table in page.locator("table", has=page.locator("th", has_text="#(i, j)")).all():
        assert table.evaluate("table => table.getBoundingClientRect().right") <= 390
    lines = page.locator("#pairs ~ .grid td.text").evaluate_all(_LINES_OF_EACH_WORD)
    assert len(lines) > 28 and set(lines) == {1}


_LINES_OF_EACH_WORD = r"""(cells) => cells.flatMap((cell) => {
  const [lines, walk] = [[], document.createTreeWalker(cell, NodeFilter.SHOW_TEXT)];
  while (walk.nextNode()) {
    for (const { index, 0: word } of walk.currentNode.data.matchAll(/\w+/g)) {
      const range = new Range();
      range.setStart(walk.currentNode, index);
      range.setEnd(walk.currentNode, index + word.length);
      lines.push(range.getClientRects().length);
    }
  }
  return lines;
})"""


def test_a_tiny_corpus_and_a_lack_of_memory_give_named_omissions(
    cli, offline, tmp_path, monkeypatch
):
    check = limits.check_memory
    monkeypatch.setattr(
        limits,
        "check_memory",
        lambda needed, job, remedy: check(1e18 if "umeyama" in job else needed, job, remedy),
    )
    monkeypatch.setattr(run, "SEEDS", 2)
    (tmp_path / "tiny.txt").write_text("un deux trois\nquatre cinq\n")
    outcome = cli("reproduce", tmp_path / "tiny.txt", "-o", tmp_path, "--min-count", 1)
    results = json.loads((tmp_path / "results.json").read_text())
    assert {row["spearman"] for row in results} == {None}
    assert all("GB of memory" in row["omitted"] for row in results if row["method"] == "umeyama")
    assert "Omitted umeyama" in outcome.err and "No minimum count would do" in outcome.err
    assert "not tested  It is clustered like" in outcome.out
    assert "GB of memory" in (tmp_path / "index.html").read_text()
    assert not list(tmp_path.glob("quality-by-*.png"))


def test_a_few_pairs_get_no_score_but_the_minimum_count_that_gives_one(
    cli, offline, topic_corpus, topic_pairs, tmp_path, monkeypatch
):
    monkeypatch.setattr(run, "SEEDS", 2)
    monkeypatch.setattr(run, "ROWS", {"ppmi": ROWS["ppmi"]})
    words = [line.split()[:2] for line in topic_pairs.read_text().splitlines()[1::40]]
    common = "".join(f"\n{a} {b}" for a, b in words)
    (tmp_path / "a.txt").write_text(topic_corpus.read_text() + common * 1_000)

    def reproduced(least):
        asked = tmp_path / "a.txt", "-o", tmp_path / "report", "--pairs", topic_pairs
        rows = cli.json("reproduce", *asked, "--min-count", least)
        [row] = [x for x in rows if (x["method"], x["pairs"]) == ("ppmi", topic_pairs.stem)]
        return row, (tmp_path / "report" / "index.html").read_text()

    row, page = reproduced(1_000)
    assert 2 <= row["used"] < 20 and row["spearman"] is row["low"] is None
    assert not re.search(r"<b>−?\d", page) and "like a fitted" not in page
    [least] = re.findall(rf"Not tested on {topic_pairs.stem}\..* --min-count (\d+)", page)
    row, _ = reproduced(least)
    assert row["used"] >= 20 and row["low"] < row["high"]


def test_a_bad_folder_is_refused_before_the_corpus_is_read(cli, offline, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "not a folder" in cli.error("reproduce", tmp_path / "absent", "-o", tmp_path / "file/x")


def test_a_failed_run_leaves_no_folder(cli, offline, tmp_path):
    (tmp_path / "cats.txt").write_text("cat cat")
    message = cli.error("reproduce", tmp_path / "cats.txt", "-o", tmp_path / "x", "--min-count", 1)
    assert "no edges" in message and not (tmp_path / "x").exists()
