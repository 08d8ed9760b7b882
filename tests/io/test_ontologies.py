import gzip

import pytest

import rhg_graph as rg
from tests.fixtures.ontologies import EYE_OBO

PREFIXES = """\
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix : <http://example.org/> .
"""
OWL = f"""{PREFIXES}
:x a owl:Ontology ; owl:imports <http://127.0.0.1:9/more.owl> .
obo:BFO_0000050 a owl:ObjectProperty ; rdfs:label "part of" .
obo:X_1 a owl:Class ; rdfs:label "Auge"@de, "eye"@en-GB ; rdfs:subClassOf owl:Thing .
obo:X_2 a owl:Class ; rdfs:label "lens" ; rdfs:subClassOf obo:X_3,
    [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:X_1 ],
    [ a owl:Class ; owl:unionOf (obo:X_1 obo:X_3) ] .
obo:X_3 a owl:Class .
obo:X_4 a owl:Class ; owl:deprecated true ; rdfs:subClassOf obo:X_3 .
"""
RDF = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:s="http://www.w3.org/2000/01/rdf-schema#"><s:Class rdf:about="&e;a">'
    '<s:label>é</s:label><s:subClassOf rdf:resource="&e;b"/></s:Class></rdf:RDF>'
)


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return rg.from_edges(tmp_path / name, **options)

    return read


def links(graph):
    return set(rg.to_networkx(graph).edges)


def labels(graph):
    return dict(zip(graph.words, graph.labels, strict=True))


def test_obo_gives_current_terms_with_all_their_parents(read):
    graph = read("eye.obo", EYE_OBO)
    assert {b for a, b in links(graph) if a == "E:7"} == {"E:5", "E:6"}
    assert "E:99" not in graph.words and labels(graph)["E:7"] == "Nuclear cataract"
    assert links(read("eye.obo", EYE_OBO, relations="part_of")) - links(graph) == {("E:3", "E:4")}


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("eye.obo", lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()),
        ("eye.obo", lambda text: text.replace("\n\n", "\n")),
        ("eye.obo", lambda text: text.replace("\nname", "\n\n  name")),
        ("eye.obo", lambda text: text[text.index("[Term]") :]),
        ("eye.obo", lambda text: text.replace("is_a: E:5", 'is_a: E:5 {by="me"} ! Cataract')),
        ("eye.obo.gz", lambda text: gzip.compress(text.encode())),
        ("download.txt", str),
    ],
)
def test_obo_as_people_save_it(read, name, change):
    clean, found = read("clean.obo", EYE_OBO), read(name, change(EYE_OBO))
    assert (links(found), labels(found)) == (links(clean), labels(clean))


@pytest.mark.parametrize("name", ["a.ttl", "a.owl"])
def test_owl_links_named_classes_and_any_relation_asked_for(read, name):
    graph = read(name, OWL)
    assert labels(graph) == {"X:1": "eye", "X:2": "lens", "X:3": None}
    assert links(graph) == {("X:2", "X:3")}
    for spelling in "part_of", "BFO:0000050":
        assert links(read(name, OWL, relations=[spelling])) == {("X:2", "X:3"), ("X:2", "X:1")}
    with pytest.raises(rg.InputError, match=r"no single relation 'near'.*'part of'"):
        read(name, OWL, relations="near")


def test_skos_links_count_in_either_direction(read):
    text = ':a skos:broader :b ; skos:prefLabel "A" . :b skos:narrower :a, :c ; skos:related :d .'
    found = {(a[-1], b[-1]) for a, b in links(read("a.ttl", PREFIXES + text))}
    assert found == {("a", "b"), ("c", "b")}


def test_xml_may_define_entities_and_use_another_encoding(read):
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r [<!ENTITY e "x:/">]>{RDF}'
    graph = read("a.rdf", text.encode("latin-1"), encoding="latin-1")
    assert labels(graph) == {"x:/a": "é", "x:/b": None}


def test_an_external_entity_is_not_read(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    head = f'<!DOCTYPE r [<!ENTITY e "x:/"><!ENTITY s SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(rg.InputError, match="cannot be read as RDF/XML") as refusal:
        read("a.owl", head + RDF.replace("é", "&s;"))
    assert "hidden" not in str(refusal.value)


SWELLING = "".join(f'<!ENTITY e{i} "{f"&e{i - 1};" * 10}">' for i in range(1, 10))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.owl", RDF.replace("&e;", "x:")[:-10], "cannot be read as RDF/XML"),
        ("a.owl", f'<!DOCTYPE r [<!ENTITY e0 "x">{SWELLING}<!ENTITY e "&e9;">]>{RDF}', "amplif"),
        ("a.owl", '<?xml version="1.0"?>\n<Ontology xmlns="x"/>', "another syntax"),
        ("a.owl", "Prefix(:=<x:>)\nOntology()", "another syntax"),
        ("a.ttl", PREFIXES + ":a :b", "cannot be read as Turtle"),
        (
            "a.ttl",
            PREFIXES + ":a a owl:Ontology ; :b :c . :d a owl:Class .",
            "no is_a, subClassOf or broader",
        ),
        ("a.ttl", PREFIXES + ":a skos:broader :b . :b skos:broader :a .", "closes a cycle"),
        ("a.obo", "[Term]\nname: x\n", "has no id"),
        ("a.obo", "<html>Not found</html>", "cannot be read as OBO"),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_refused_with_the_cause(read, name, text, message):
    with pytest.raises(rg.InputError, match=message):
        read(name, text)


def test_a_table_of_id_name_and_parent(read):
    graph = read("t.csv", "id,name,parent\n1,all,\n2,eye,1\n3,lens,1|2\n", directed=True)
    assert links(graph) == {("2", "1"), ("3", "1"), ("3", "2")} and labels(graph)["3"] == "lens"
