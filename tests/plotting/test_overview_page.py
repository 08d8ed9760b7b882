"""The page of documents."""

import numpy as np
import pytest
from playwright.sync_api import expect

import rhg_graph as rg
from tests.fixtures.documents import planted_documents
from tests.plotting.test_disc_page import reader  # noqa: F401

MARKUP = "</script><img src=x onerror=alert(1)> Sekret"
FRAME = planted_documents(900).assign(team=lambda x: x.team.replace("red", "<b>red"))
FRAME.loc[4, "text"] += f" {MARKUP}"
FRAME.loc[5, "text"] = ""


@pytest.fixture(scope="module")
def mapped():
    with pytest.warns(rg.RhgWarning, match="empty"):
        return rg.fit(rg.from_documents(FRAME, text_field="text"), epochs=12)


@pytest.fixture
def opened(reader, mapped):  # noqa: F811
    reader.open(mapped._picture())
    return reader


def test_the_overview_fills_the_disc_with_a_sector_for_each_topic(opened, mapped):
    dots = np.delete(opened.dots(), 5)
    assert np.histogram(abs(dots), np.linspace(0.35, 0.95, 5))[0].min() > 80 and abs(dots).max() < 1
    for topic in rg.topics(mapped).itertuples():
        own = opened.dots()[[int(key) - 1 for key in topic.members]]
        assert ((np.angle(own) - topic.start) % (2 * np.pi) < 1.1).all()
    assert opened.read("topics.boxes.length") == 6


def test_a_click_shows_the_text_and_the_nearest_and_other_views_are_true(opened, page, mapped):
    page.mouse.click(*opened.pixel(4))
    expect(page.locator("#text")).to_have_text(FRAME.text[4])
    nearest = rg.similar(mapped, "5")[0]["word"]
    expect(page.locator("#neighbours button").first).to_have_attribute("title", nearest)
    page.click("#poincare")
    assert abs(opened.dots()[4]) < 1e-6
    page.reload()
    page.click("#overview")
    assert abs(opened.dots()[4]) > 0.3


def test_the_text_is_searched_and_a_field_colours_and_filters(opened, page):
    def shown():
        return np.flatnonzero(np.logical_not(opened.read("[...hidden]")))

    page.fill("#search", "sekret ALERT")
    assert list(shown()) == [4]
    page.fill("#search", "")
    page.select_option("#field", label="team")
    expect(page.locator("#key")).to_contain_text("<b>red")
    assert len(set(opened.read("[...data.shades]"))) == 2
    page.select_option("#value", label="blue")
    assert list(shown()) == list(np.flatnonzero(FRAME.team == "blue"))


def test_the_text_can_be_left_out(mapped, tmp_path):
    for text in None, False:
        rg.plot(mapped, tmp_path / "a.html", text=text)
        page = (tmp_path / "a.html").read_text()
        assert ("Sekret" in page) == (FRAME.text[0][:40] in page) == (text is None)
