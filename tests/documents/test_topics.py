import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import binomtest
from sklearn.metrics import normalized_mutual_info_score

import rhg_graph as rg
from rhg_graph.neighbours.cloud import has_groups
from rhg_graph.neighbours.shares import shares_by
from tests.fixtures.commands import TOPICS
from tests.fixtures.documents import planted_documents, planted_vectors

FRAME = planted_documents()


@pytest.fixture(scope="module")
def mapped():
    return rg.fit(rg.from_documents(FRAME, text_field="text"))


def agreement(table, kinds):
    found = {int(key) - 1: at for at, members in enumerate(table.members) for key in members}
    return normalized_mutual_info_score(kinds, [found[row] for row in range(len(kinds))])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("script", ["latin", "unspaced"])
def test_planted_topics_are_found_with_their_number(seed, script):
    frame, words = planted_documents(seed=seed), np.concatenate(TOPICS)
    if script == "unspaced":
        signs = {word: chr(0x4E00 + 2 * at) + chr(0x4E01 + 2 * at) for at, word in enumerate(words)}
        frame["text"] = ["".join(signs[x] for x in text[:-1].split()) for text in frame.text]
    table = rg.topics(rg.fit(rg.from_documents(frame.text, seed=seed), seed=seed))
    assert len(table) == 6 and agreement(table, frame.kind) > 0.95


def test_a_topic_has_key_words_a_size_and_typical_documents(mapped):
    table = rg.topics(mapped)
    assert sorted(map(sorted, table.words)) == sorted(map(sorted, TOPICS))
    assert table["size"].sum() == len(FRAME)
    for row in table.itertuples():
        assert len({FRAME.kind[int(key) - 1] for key in row.documents}) == 1
        assert set(row.name.split(", ")) < set(row.words)


def test_a_count_in_the_hundreds_and_subtopics_that_share_out_their_topic():
    vectors, kinds = planted_vectors(1_500, 150, dim=32)
    found = rg.fit(rg.from_vectors(vectors, neighbours=6), epochs=4)
    assert agreement(rg.topics(found, count=150), kinds) > 0.97
    for row in rg.topics(found, count=4).itertuples():
        assert len(row.subtopics) > 1
        assert sorted(key for x in row.subtopics for key in x["members"]) == sorted(row.members)


def test_copies_make_no_topic_and_blanks_get_none():
    copies = [f"{FRAME.text[0]} Ticket {1000 + at}." for at in range(300)]
    with pytest.warns(rg.RhgWarning, match="3 of 543 documents are empty, or have no known word"):
        graph = rg.from_documents([*FRAME.text, *copies, "", None, "zzz qqq"])
    table = rg.topics(rg.fit(graph))
    assert len(table) == 6 and table["size"].sum() == 540
    assert all(len({*row.members} & {*map(str, range(1, 241))}) > 30 for row in table.itertuples())


def test_topics_of_one_name_are_merged_and_drawn(mapped):
    before = rg.topics(mapped)
    table = rg.topics(mapped, rename={1: "Both", before.name[3]: "Both"}).set_index(
        "name", drop=False
    )
    assert len(table) == 5 and {*table.members["Both"]} == {*before.members[0], *before.members[3]}
    assert "Both" in {text.get_text() for text in rg.plot(mapped, topics=table).axes[0].texts}
    with pytest.raises(rg.InputError, match="no topic '7'"):
        rg.topics(mapped, rename={7: "x"})


def test_shares_are_pandas_with_scipys_wilson_intervals(mapped, tmp_path):
    names = {int(key) - 1: x.name for x in rg.topics(mapped).itertuples() for key in x.members}
    counts = pd.crosstab(FRAME.team, pd.Series(names))
    table = rg.topics(mapped, by="team", output=tmp_path / "shares.svg")
    assert len(table) == 12 and "red" in (tmp_path / "shares.svg").read_text()
    for row in table.itertuples():
        test = binomtest(counts.loc[row.value, row.topic], counts.loc[row.value].sum())
        expected = test.statistic, *test.proportion_ci(method="wilson")
        assert (row.share, row.low, row.high) == pytest.approx(expected)


def test_intervals_of_mixtures_hold_the_true_share_95_times_in_100():
    random = np.random.default_rng(0)
    mixtures = random.dirichlet(np.full(8, 0.4), 6_000)
    rows = shares_by(
        [*"abcdefgh"], sparse.csr_array(mixtures), "x", [f"v{x}" for x in range(200)] * 30
    )
    assert 0.93 < np.mean([row["low"] <= 1 / 8 <= row["high"] for row in rows]) < 0.975


@pytest.mark.parametrize(
    ("days", "form", "first"),
    [(20, "%Y-%m-%d", "2020-01-01"), (400, "%d/%m/%Y", "2020-01"), (4000, "%d %b %Y", "2020")],
)
def test_dates_fall_into_periods_in_order(days, form, first, tmp_path):
    dates = pd.date_range("2020-01-01", periods=days).strftime(form)
    frame = FRAME.assign(date=dates[np.linspace(0, days - 1, len(FRAME)).astype(int)])
    found = rg.fit(rg.from_documents(frame, text_field="text"), epochs=4)
    table = rg.topics(found, by="date", output=tmp_path / "a.png")
    own = table[table.topic == table.topic[0]]
    assert own.value[0] == first and own.value.is_monotonic_increasing
    assert own.documents.sum() == len(FRAME)


def test_a_new_text_finds_its_topics_documents(mapped):
    rows = rg.similar(mapped, text="The QUEEN's castle and her crown", top=20)
    assert {FRAME.kind[int(row["word"]) - 1] for row in rows} == {1}
    assert rg.similar(mapped, text=FRAME.text[8])[0]["score"] == pytest.approx(1)
    with pytest.raises(rg.InputError, match="None of that text's words"):
        rg.similar(mapped, text="xyzzy")


def test_many_numbers_fall_into_bands_and_seasons_are_no_dates(tmp_path):
    years = [*(str(950 + at % 70) for at in range(235)), *["unknown"] * 5]
    frame = FRAME.assign(year=years, season=[f"20{at % 5 + 15}-{at % 5 + 16}" for at in range(240)])
    found = rg.fit(rg.from_documents(frame, text_field="text"), epochs=4)
    values = list(dict.fromkeys(rg.topics(found, by="year").value))
    assert (values[0], values[-2:]) == ("950–956", ["1013–1019", "unknown"])
    assert rg.topics(found, by="season", output=tmp_path / "a.svg").value[0] == "2015-16"


@pytest.mark.parametrize("scales", [np.ones(24), 1 / np.arange(1, 25), np.ones(3)])
def test_one_cloud_is_one_topic_and_two_are_divided(scales):
    cloud = np.random.default_rng(0).standard_normal((200, len(scales))) * scales
    found = rg.fit(rg.from_vectors(cloud), epochs=2)
    [row] = rg.topics(found).itertuples()
    assert (row.size, row.subtopics) == (200, [])
    assert len(rg.topics(found, count=3)) == 3
    cloud[:120, 1] += 3
    cloud[120:, 1] -= 3
    assert len(rg.topics(rg.fit(rg.from_vectors(cloud), epochs=2))) > 1


def test_several_faint_groups_among_few_rows_are_mostly_found():
    centres = 3 * np.eye(24)[np.arange(60) % 6]
    sets = (np.random.default_rng(seed).normal(centres) for seed in range(8))
    assert sum(has_groups(rg.from_vectors(rows), seed=0) for rows in sets) >= 6
