"""Files of rows give the graph of their bare text. pandas and pyarrow write them."""

import gzip
import io
import json
import sys
import tracemalloc
import zipfile

import pandas as pd
import pytest

import rhg_graph as rg
from tests.corpus.oracle import contents

TEXTS = [
    'We’re here.\nThe end of the café, and of the "long" road; so be it.',
    "Cows graze,\tand the café sells their milk to people on the road.",
    '"Hello," she said to the cows, and the cows said nothing at all.',
]
FRAME = pd.DataFrame(
    {"year": [1990, 1999, 2021], "author": ["Hardy", "Eliot", "Hardy"], "body": TEXTS}
)
ROWS = FRAME.to_dict("records")
WRITERS = {
    "a.csv": lambda path: FRAME.to_csv(path),
    "excel.csv": lambda path: FRAME.to_csv(
        path, sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "declared.csv": lambda path: path.write_text("sep=|\n" + FRAME.to_csv(sep="|")),
    "list.jsonl": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "a.tsv.gz": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "table.txt": lambda path: FRAME.to_csv(path, index=False),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "lines.json": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "wiki_00": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "list.json.xz": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "columns.json": lambda path: FRAME.to_json(path),
    "index.json": lambda path: FRAME.to_json(path, orient="index"),
    "wrapped.json": lambda path: path.write_text(json.dumps({"count": 3, "data": ROWS})),
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "nan.json": lambda path: path.write_text(json.dumps([x | {"n": float("nan")} for x in ROWS])),
    "a.xlsx": lambda path: FRAME.to_excel(path, startrow=2, startcol=1, index=False),
    "a.parquet": lambda path: FRAME.to_parquet(path),
    "a.parquet.gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_parquet())),
}


def read(source=None, **options):
    return contents(rg.word_graph(source, min_count=1, **options))


def written(tmp_path, name, text=None):
    path = tmp_path / name
    WRITERS[name](path) if text is None else path.write_text(text)
    return path


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_text_of_the_field(tmp_path, name):
    path = written(tmp_path, name)
    assert read(path, text_field="body") == read(lines=TEXTS)
    assert read(path, text_field="body", where="author=Hardy") == read(lines=TEXTS[::2])


@pytest.mark.parametrize("name", sorted(WRITERS.keys() - {"table.txt"}))
def test_the_one_field_of_prose_is_taken_and_named(tmp_path, name):
    with pytest.warns(rg.RhgWarning, match="from its field 'body'"):
        assert read(written(tmp_path, name)) == read(lines=TEXTS)


def test_rows_in_memory_in_a_folder_in_a_zip_and_on_standard_input(tmp_path, monkeypatch):
    expected = read(lines=TEXTS)
    assert read(lines=FRAME, text_field="body") == read(lines=ROWS, text_field="Body") == expected
    (folder := tmp_path / "each").mkdir()
    for row in ROWS:
        (folder / f"{row['year']}.json").write_text(json.dumps({"meta": row}, indent=1))
    assert read(folder, text_field="meta.body") == expected
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.parquet", FRAME[:1].to_parquet())
        archive.writestr("b.csv", FRAME[1:].to_csv())
    assert read(tmp_path / "all.zip", text_field="body") == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FRAME.to_csv().encode())))
    assert read("-", text_field="body") == expected


def test_a_column_is_chosen_by_number_with_or_without_titles(tmp_path):
    rows = "1,Hardy,cows graze\n2,Eliot,cows sleep\n"
    for text in (rows, "id,author,text\n" + rows):
        found = read(written(tmp_path, "b.csv", text), text_field=3)
        assert found == read(lines=["cows graze", "cows sleep"])


def test_quotes_in_a_tsv_that_was_written_without_quoting(tmp_path):
    texts = ['"Hello," she said', '"and an open quote', "runs no further", 'than 6" nails']
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert read(written(tmp_path, "b.tsv", "id\ttext\n" + rows), text_field="text") == read(
        lines=texts
    )


def test_missing_texts_half_emoji_and_lists_of_tokens(tmp_path):
    rows = [{"text": "cows graze\ud83d"}, {"text": None}, {}, {"text": ["cows", "sleep"]}]
    path = written(tmp_path, "b.jsonl", "\n\n".join(map(json.dumps, rows)))
    assert read(path, text_field="text") == read(lines=["cows graze", "cows sleep"])


CONLLU = """\
# sent_id = 1
# text = Cows don't fly.
1\tCows\tcow\tNOUN\t_\t_\t4\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\t_\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t_\t_
4\tfly\tfly\tVERB\t_\t_\t0\troot\t_\t_
4.1\tgone\tgo\tVERB\t_\t_\t_\t_\t_\t_
5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_

# sent_id = 2
1\tBirds\tbird\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tflew\tfly\tVERB\t_\t_\t0\troot\t_\t_
"""


@pytest.mark.parametrize("name", ["b.conllu", "b.txt"])
def test_conllu_gives_forms_or_lemmas(tmp_path, name):
    path = written(tmp_path, name, CONLLU)
    with pytest.warns(rg.RhgWarning, match="'form'"):
        assert read(path) == read(lines=["cows do n't fly", "birds flew"])
    assert read(path, text_field="lemma") == read(lines=["cow do not fly", "bird fly"])
    assert read(path, text_field="lemma", where="sent_id=2") == read(lines=["bird fly"])


@pytest.mark.parametrize("space", [" ", "\u00a0"])
@pytest.mark.parametrize("tokenised", [False, True])
def test_a_conllu_word_with_a_space_is_one_token(tmp_path, space, tokenised):
    path = written(tmp_path, "b.conllu", CONLLU.replace("bird", f"sea{space}bird"))
    graph = rg.word_graph(path, text_field="lemma", min_count=1, tokenised=tokenised)
    assert "sea_bird" in graph.words and "sea" not in graph.words


def test_wikiextractors_output_gives_only_the_words(tmp_path):
    text = (
        '<doc id="1" url="https://example.org/wiki?curid=1" title="A &quot;cow&quot;">\nCow\n\n'
        'Cows &amp; &lt;a href="Calf"&gt;calves&lt;/a&gt; graze.\n</doc>\n'
        '<doc id="2" url="https://example.org/wiki?curid=2" title="Bird">\nBirds fly.\n</doc>\n'
    )
    path = written(tmp_path, "AA_00", text)
    assert read(path, text_field="text") == read(lines=["cow", "cows calves graze", "birds fly"])
    assert read(path, text_field="text", where='title=A "cow"')[0][0] == ("calves", 1)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("b.csv", "1,Hardy,cows graze\n", {}, "has no rows|no words"),
        ("b.csv", "id,who,what\n1,Hardy,cows graze\n", {}, "fields 'id', 'who', 'what'.*edges"),
        ("a.csv", None, {"text_field": "txt"}, "no field 'txt'.*'author', 'body'"),
        ("a.parquet", None, {"text_field": "body", "where": "by=x"}, "no field 'by'.*'author'"),
        ("a.jsonl", None, {"where": "author=hardy"}, "None of the 3 rows.*'author=Hardy'"),
        ("a.jsonl", None, {"where": "author"}, "FIELD=VALUE"),
        ("b.csv", "id,text\n1,a\n2,b, c\n", {}, "line 3: expected 2 cells, but found 3"),
        ("b.csv", 'id,text\n1,"a\n2,b\n', {}, "line 2: .* a stray quote"),
        ("b.jsonl", '{"text": "a"}\n{"text": "b', {}, "line 2, is not JSON"),
        ("b.jsonl", '{"text": {"en": "a"}}', {"text_field": "text"}, r"such as text\.en"),
        ("b.jsonl", '{"text": ""}', {"text_field": "text"}, "is empty"),
        ("b.json", '[{"text": "a"}, {"text": ', {}, "cannot be read as JSON"),
        ("b.parquet", "not Parquet", {}, "cannot be read as Parquet"),
        ("b.conllu", CONLLU + "3\tsoon\n", {}, "line 14, has 2 columns"),
        ("b.txt", '<doc id="1">\ncows\n', {}, "never ends"),
        ("b.txt", "cows graze", {"text_field": "text"}, "running text, which has no fields"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(tmp_path, name, text, options, message):
    with pytest.raises(rg.InputError, match=message):
        read(written(tmp_path, name, text), **options)


def test_format_text_reads_a_table_as_it_stands(tmp_path):
    path = written(tmp_path, "b.csv", "1,Hardy,cows graze\n")
    assert read(path, format="text") == read(lines=["1 hardy cows graze"])


@pytest.mark.parametrize("name", ["b.json", "b.jsonl", "b.csv"])
def test_rows_are_streamed(tmp_path, name):
    frame = pd.DataFrame({"text": ["cows graze"] * 3_000, "unused": "x" * 10_000})
    text = {
        "b.json": lambda: frame.to_json(orient="records"),
        "b.jsonl": lambda: frame.to_json(orient="records", lines=True),
        "b.csv": frame.to_csv,
    }[name]()
    path = written(tmp_path, name, text)
    read(written(tmp_path, "list.json.xz"), text_field="body")  # Imports and compiles.
    tracemalloc.start()
    try:
        assert read(path, text_field="text")[0] == [("cows", 3_000), ("graze", 3_000)]
        assert tracemalloc.get_traced_memory()[1] < len(text) / 3
    finally:
        tracemalloc.stop()


def test_a_web_folder_gives_its_files_without_range_requests(web_server):
    folder = web_server.folder
    (folder / "deep er").mkdir()
    (folder / ".hidden").write_text("secret")
    (folder / "deep er" / "big #1.txt").write_text("cows graze\n" + " " * 6_000_000 + "on\n")
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("a.txt", "birds fly")
    assert read(web_server.url) == read(lines=["cows graze", "on", "birds fly"])
    assert read(f"{web_server.url}/more.zip") == read(lines=["birds fly"])
    with pytest.raises(rg.InputError, match="cannot be found"):
        read(f"{web_server.url}/absent.txt")
    (folder / "index.html").write_text("<html><title>Home</title><a href='more.zip'>x</a>")
    with pytest.raises(rg.InputError, match="web page, not a list of files"):
        read(web_server.url)
    assert read(f"{web_server.url}/index.html") == read(lines=["Home", "x"])


@pytest.mark.parametrize("unwrap", [False, True])
def test_tags_left_in_a_field_are_pointed_out(unwrap):
    rows = [{"text": text + "<br /><br />Ten out of ten."} for text in TEXTS]
    with pytest.warns(UserWarning, match="tags in .* count as words. Add only_prose=True"):
        read(lines=rows, text_field="text", unwrap=unwrap)
    assert "br" not in dict(read(lines=rows, text_field="text", only_prose=True)[0])


def test_a_reports_heading_above_the_named_column_is_passed_over(tmp_path):
    path = written(tmp_path, "a.csv", "# 2024\nMy report,,,\n,,,\n" + FRAME.to_csv())
    assert read(path, text_field="body") == read(lines=TEXTS)
