import pytest

from rhg_graph.store.catalogue import StoredGraph


@pytest.mark.parametrize(
    ("discs", "stored", "named"),
    [
        (100, None, "svd"),
        (100, "svd", "svd"),
        (100, "polar", None),
        (5, None, None),
        (5, "polar", "polar"),
    ],
)
def test_advice_repeats_a_match_with_the_readout_that_it_had(discs, stored, named):
    settings = {"name": "g", "match_method": "align", "match_discs": discs, "match_readout": stored}
    advice = StoredGraph(None, settings).rerun("match")
    assert [each for each in ("svd", "polar") if each in advice] == ([named] if named else [])
