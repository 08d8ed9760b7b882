import subprocess
import sys

import pytest

from rhg_graph.errors import InputError
from rhg_graph.evaluation.sets import resolve_pairs


def test_the_default_is_ws353_with_its_repeated_pair():
    [pairs] = resolve_pairs([])
    distinct = set(zip(pairs.first, pairs.second, strict=True))
    assert (pairs.name, len(pairs), len(distinct)) == ("WS353", 353, 352)


def test_scoring_imports_nothing_heavy():
    code = (
        "import sys, rhg_graph.evaluation.scores, rhg_graph.evaluation.sets as sets;"
        "sets.resolve_pairs([]);"
        "print({'gensim', 'pandas', 'scipy.stats', 'requests'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_files_are_named_by_stem_and_kept_apart(tmp_path):
    paths = [tmp_path / "mine.csv", tmp_path / "mine.tsv"]
    for path in paths:
        path.write_text("cat dog\t7,5\n")
    found = resolve_pairs([*paths, str(paths[0]), "ws353"])
    assert [pairs.name for pairs in found] == ["mine", "mine (2)", "WS353"]
    assert (found[0].first, found[0].second, list(found[0].ratings)) == (["cat"], ["dog"], [7.5])


def test_pairs_need_ratings(tmp_path):
    (tmp_path / "a.txt").write_text("# pairs\ncat dog\n")
    with pytest.raises(InputError, match="line 2: expected two words and a rating"):
        resolve_pairs([tmp_path / "a.txt"])
