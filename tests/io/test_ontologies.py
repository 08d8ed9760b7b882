import gzip
import json

import pyoxigraph
import pytest

import rhg_graph as rg
from rhg_graph.io.edge_lists import Purpose
from rhg_graph.io.formats import ReadOptions, is_network
from rhg_graph.io.graph_readers import read_edges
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


TOOLS = """[Term]\nid: T:1\nalt_id: T:01\n[Term]\nid: T:2\nis_a: T:1\n[Term]\nid: T:3\n"""


@pytest.mark.parametrize(
    "clause",
    [
        "is_a: T:1  ! tool",
        "is_a:T:1!tool {gci_relation=x}",
        'is_a: T:1{source="x"}',
        'is_a: T:1\t{source="a } ! b", note="c"}  ! tool',
        "is_a: T:01",
        "is_a: T:1\n[Term]\nid: T:01 ! merged\nis_obsolete: true",
        "is_a: T:01\n[Term]\nid: T:01\nis_obsolete: true!merged",
        "intersection_of: T:1 ! tool\nintersection_of: part_of T:2 ! saw",
        'is_a: T:1\nis_a: T:2 {gci_relation="part_of", gci_filler="T:9"}',
    ],
)
def test_every_spelling_of_an_obo_parent_gives_that_term(read, clause):
    graph = read("a.obo", TOOLS + clause)
    assert (graph.words, links(graph)) == (["T:1", "T:2", "T:3"], {("T:2", "T:1"), ("T:3", "T:1")})


def test_conditional_links_are_counted_and_close_no_cycle(read, tmp_path):
    condition = '{source="x", gci_filler="T:9", gci_relation="part_of"}'
    text = f"{TOOLS}[Term]\nid: T:1\nis_a: T:2 {condition}\nrelationship: near T:3 {condition}"
    assert links(read("a.obo", text)) == {("T:2", "T:1")}
    remarks = read_edges(tmp_path / "a.obo", ReadOptions(), Purpose()).remarks
    assert "2 conditional links (GCI) skipped" in remarks


def test_a_definition_adds_no_shortcut_to_a_far_ancestor(read):
    graph = read("a.obo", TOOLS + "is_a: T:2\nintersection_of: T:1\nintersection_of: near T:2")
    assert links(graph) == {("T:2", "T:1"), ("T:3", "T:2")}


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("N-{2-ethyl} saw  ! note", "N-{2-ethyl} saw"),
        ("saw {2-ethyl}", "saw {2-ethyl}"),
        ('saw{source="a ! b"} ! note', "saw"),
        (r"saw\, big\W\!", "saw, big !"),
    ],
)
def test_an_obo_name_keeps_all_but_its_comment_and_modifiers(read, written, label):
    assert labels(read("a.obo", f"{TOOLS}name: {written}"))["T:3"] == label


def test_obo_graphs_give_what_obo_does(read, tmp_path):
    def iri(number):
        return f"http://purl.obolibrary.org/obo/T_{number}"

    nodes = [{"id": iri(n), "lbl": f"tool {n}", "type": "CLASS"} for n in range(1, 5)]
    nodes[3]["meta"] = {"deprecated": True}
    nodes.append({"id": iri(50), "lbl": "part of", "type": "PROPERTY"})
    edges = [{"sub": iri(n), "pred": "is_a", "obj": iri(1)} for n in (2, 4)]
    part = {"propertyId": iri(50), "fillerId": iri(2)}
    axiom = {"definedClassId": iri(3), "genusIds": [iri(1)], "restrictions": [part]}
    graph = {"id": "t", "nodes": nodes, "edges": edges, "logicalDefinitionAxioms": [axiom]}
    found = read("a.json", text := json.dumps({"graphs": [graph]}))
    assert labels(found) == {f"T:{n}": f"tool {n}" for n in (1, 2, 3)}
    assert links(found) == {("T:2", "T:1"), ("T:3", "T:1")}
    assert ("T:3", "T:2") in links(read("a.json", text, relations="part_of", format="json"))
    assert is_network(tmp_path / "a.json", "utf-8")


PART = "[ owl:onProperty :in ; owl:someValuesFrom obo:X_2 ]"


@pytest.mark.parametrize(
    "definition",
    [
        f"obo:X_3 owl:equivalentClass [ owl:intersectionOf (obo:X_1 {PART}) ]",
        f"obo:X_3 rdfs:subClassOf [ owl:intersectionOf ({PART} obo:X_1) ]",
        f"obo:X_3 owl:intersectionOf (owl:Thing [ owl:intersectionOf (obo:X_1 {PART}) ])",
        f"[ owl:intersectionOf (obo:X_1 {PART}) ] owl:equivalentClass obo:X_3",
    ],
)
def test_an_intersection_lies_under_its_named_class(read, definition):
    text = f"{PREFIXES}{definition} . obo:X_2 owl:equivalentClass [ owl:unionOf (:a :b) ] ."
    assert links(read("a.ttl", text)) == {("X:3", "X:1")}
    assert links(read("a.ttl", text, relations="in")) == {("X:3", "X:1"), ("X:3", "X:2")}


def test_skos_xl_labels_are_labels(read):
    text = """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    :a skos:broader :b ; xl:prefLabel :de, :en ; xl:altLabel [ xl:literalForm "Another" ] .
    :de xl:literalForm "Esche"@de . :en xl:literalForm "ash"@en .
    :b xl:prefLabel [ xl:literalForm "arbre"@fr ] ."""
    assert read("a.ttl", PREFIXES + text).labels == ["ash", "arbre"]


@pytest.mark.parametrize(
    ("name", "syntax"),
    [("a.nt", "nt"), ("a.txt", "nt"), ("a.jsonld", "jsonld"), ("a.json", "jsonld")],
)
def test_every_syntax_of_rdf_gives_the_same_ontology(read, tmp_path, name, syntax):
    triples = pyoxigraph.parse(OWL, pyoxigraph.RdfFormat.TURTLE)
    text = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(syntax))
    clean, found = read("a.ttl", OWL), read(name, text)
    assert (links(found), labels(found)) == (links(clean), labels(clean))
    assert is_network(tmp_path / name, "utf-8")


def test_json_ld_needs_its_context_in_the_file(read):
    def text(context):
        return json.dumps({"@context": context, "@graph": [{"@id": "x:a", "up": "x:b"}]})

    for remote in ("context.jsonld", {"@import": "context.jsonld"}):
        with pytest.raises(rg.InputError, match="remote @context is never fetched"):
            read("a.json", text(remote))
    context = {"up": {"@id": "http://www.w3.org/2004/02/skos/core#broader", "@type": "@id"}}
    assert links(read("a.json", text(context))) == {("x:a", "x:b")}


def test_triples_without_a_hierarchy_are_a_network(read):
    text = """<x:a> <x:/knows> <x:b> .\n<x:b> <x:/knows> <x:a> .\n<x:b> <x:/boss> _:c .
    <x:a> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <x:Person> .
    <x:a> <http://xmlns.com/foaf/0.1/name> "Ann" .\n<x:a> <x:/age> "7" ."""
    graph = read("a.nt", text)
    assert labels(graph) == {"_:1": None, "x:a": "Ann", "x:b": None} and len(graph.source) == 2
    assert read("a.nt", text, relations="knows").words == ["x:a", "x:b"]
    assert links(read("a.nt", text, relations="boss", directed=True)) == {("x:b", "_:1")}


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
