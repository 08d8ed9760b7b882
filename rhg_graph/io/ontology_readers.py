"""Ontologies in OBO's formats, and the table that any ontology makes."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import IO

import networkx as nx

from rhg_graph.core.names import clean_name, fold, shown
from rhg_graph.core.nodes import LABEL
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.edge_tables import EdgeTable, counted, network_table
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.opening import read_as, whole_text

IS_A = "is_a"
_OBO_IRI = re.compile(r"http://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9]*)_([^/#]+)")
_STANZA = re.compile(r"^[ \t]*\[(\w+)\].*", re.M)
_NO_CLAUSE = re.compile(r"^[ \t]*+(?!!|[^\s:]+[ \t]*:).+", re.M)
_TAGS = "id|name|alt_id|is_obsolete|is_a|intersection_of|relationship"
_CLAUSE = re.compile(rf"^[ \t]*({_TAGS})[ \t]*:[ \t]*(.*)", re.M)
_MODIFIERS = r'\{(?:"(?:\\.|[^"\\])*+"|[^"{}])*+\}'
_VALUE = re.compile(rf"((?:\\.|[^\\!{{])*+)({_MODIFIERS})?")
# Names are published with bare marks in them, as in N-{2-aminoethyl}.
_AFTER_NAME = re.compile(rf"(?<!\\)(?=\{{\s*[\w:-]+\s*=){_MODIFIERS}\s*(!.*)?$|\s!.*")


@dataclass
class Ontology:
    """`links[relation]` holds pairs of a term and what it has that relation to."""

    terms: set[str] = field(default_factory=set)
    obsolete: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
    links: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    genera: list[tuple[str, str]] = field(default_factory=list)  # What a definition narrows.
    aliases: dict[str, str] = field(default_factory=dict)  # The term for a former id.
    conditional: int = 0  # Links that hold only in some context.


def read_obo(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    header, *stanzas = _STANZA.split(whole_text(raw, name, options.encoding, growth=10))
    found = Ontology()
    with read_as(name, "OBO"):
        if fault := next(filter(None, map(_NO_CLAUSE.search, [header, *stanzas[1::2]])), None):
            raise ValueError(f"{shown(fault[0])} is not a tag and its value")
        for kind, body in zip(stanzas[::2], stanzas[1::2], strict=True):
            _add_stanza(found, kind.lower() == "term", _CLAUSE.findall(body))
    return ontology_table(found, name, options)


def _add_stanza(found: Ontology, is_term: bool, clauses: list[tuple[str, str]]) -> None:
    ids = {_unescaped(_VALUE.findall(text)[0][0]) for tag, text in clauses if tag == "id"}
    if len(ids) != 1:
        raise ValueError(f"a term has {'several ids' if ids else 'no id'}")
    term = ids.pop()
    found.terms.update([term] * is_term)
    for tag, text in clauses:
        value, modifiers = map(_unescaped, _VALUE.findall(text)[0])
        if tag == "name":
            found.labels[term] = _unescaped(_AFTER_NAME.sub("", text))
        elif re.search(r"[{,]\s*gci_(relation|filler)\s*=", modifiers):
            found.conditional += 1
        elif tag == "is_obsolete" and value.lower() == "true":
            found.obsolete.add(term)
        elif tag == "alt_id":
            found.aliases[value] = term
        elif tag in ("relationship", "intersection_of") and len(words := value.split()) > 1:
            found.links[words[0]].append((term, words[1]))
        elif tag in (IS_A, "intersection_of") and value:
            (found.links[IS_A] if tag == IS_A else found.genera).append((term, value))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda mark: " " if mark[1] in "ntW" else mark[1], text).strip()


def read_obo_graphs(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    text, found = whole_text(raw, name, options.encoding, growth=10), Ontology()
    with read_as(name, "OBO Graphs"):
        for graph in json.loads(text)["graphs"]:
            for node in graph.get("nodes", ()):
                term, meta = id_of(node["id"]), node.get("meta") or {}
                found.labels[term] = str(node.get("lbl") or found.labels.get(term, ""))
                found.terms.update([term] * (node.get("type") == "CLASS"))
                found.obsolete.update([term] * (meta.get("deprecated") is True))
            for edge in graph.get("edges", ()):
                found.links[id_of(edge["pred"])].append((id_of(edge["sub"]), id_of(edge["obj"])))
            for axiom in graph.get("logicalDefinitionAxioms", ()):
                term = id_of(axiom["definedClassId"])
                found.genera += [(term, id_of(genus)) for genus in axiom.get("genusIds", ())]
                for each in filter(None, axiom.get("restrictions", ())):
                    found.links[id_of(each["propertyId"])].append((term, id_of(each["fillerId"])))
    found.terms |= {term for term, _ in (*found.links[IS_A], *found.genera)}
    return ontology_table(found, name, options)


def id_of(iri: str) -> str:
    """An OBO term has the same id, such as HP:0000518, whichever format it comes in."""
    obo = _OBO_IRI.fullmatch(iri)
    return f"{obo[1]}:{obo[2]}" if obo else iri


def ontology_table(
    found: Ontology, name: str, options: ReadOptions, usual: tuple[str, ...] = (IS_A,)
) -> EdgeTable:
    """The links of the `usual` relations and of those asked for. With is_a, it is a hierarchy."""
    current = found.terms - found.obsolete

    def between_terms(pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
        own = {(a, b if b in current else found.aliases.get(b, b)) for a, b in pairs}
        return {(a, b) for a, b in own if a in current and b not in found.obsolete}

    usable = {relation: between_terms(pairs) for relation, pairs in found.links.items()}
    added = [_relation(name, each, usable, found.labels) for each in options.relations or ()]
    # A definition often names a far ancestor, which would become a false parent.
    stated, genera = nx.DiGraph(list(usable.get(IS_A, ()))), between_terms(found.genera)
    stated.add_nodes_from(term for pair in genera for term in pair)
    genera = {pair for pair in genera if not nx.has_path(stated, *pair)}
    pairs = sorted(genera.union(*(usable.get(relation, ()) for relation in (*usual, *added))))
    if not pairs:
        raise InputError(f"{name} has no is_a, subClassOf or broader link between current terms.")
    outside = {parent for _, parent in pairs} - current
    terms = sorted(current | outside if IS_A in usual else {x for pair in pairs for x in pair})
    remarks = counted(len(found.obsolete & found.terms), "obsolete term", "left out")
    remarks += counted(found.conditional, "conditional link", "(GCI) skipped")
    remarks += counted(len(genera), "parent", "taken from an intersection")
    remarks += counted(len(outside), "parent", "named but not defined here")
    for asked, relation in zip(options.relations or (), added, strict=True):
        remarks += counted(len(usable[relation]), f"{asked} link", "included")
    nodes = [(x, {LABEL: " ".join(found.labels.get(x, "").split()) or None}) for x in terms]
    table = network_table(name, nodes, [(a, b, {}) for a, b in pairs], True, of_file=False)
    return replace(table, is_hierarchy=IS_A in usual, remarks=tuple(remarks))


def _relation(name: str, asked: str, links: dict[str, set], labels: dict[str, str]) -> str:
    """The relation that has this id, this last part of an IRI, or this label."""
    used = {key: re.split("[#/]", key)[-1] for key in sorted(links) if links[key]}
    for spelling in (str, used.get, lambda key: labels.get(key, "")):
        matches = [key for key in used if fold(spelling(key) or "") == fold(asked)]
        if len(matches) == 1:
            return matches[0]
    others = [clean_name(labels.get(key, short)) for key, short in used.items() if key != IS_A]
    raise InputError(
        f"{name} has no single relation {shown(asked)}. "
        f"Give {argument('relations')} from: {', '.join(map(shown, others[:20])) or 'none'}."
    )
