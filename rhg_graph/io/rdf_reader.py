"""RDF through Oxigraph's parsers. Nothing that a file imports or refers to is fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import IO, Any
from xml.parsers import expat

from pyoxigraph import BlankNode, Literal, RdfFormat, parse

from rhg_graph.errors import InputError
from rhg_graph.io.edge_tables import EdgeTable
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.ontology_readers import IS_A, Ontology, id_of, ontology_table
from rhg_graph.io.opening import read_as, whole_text

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_TERM_TYPES = {f"{_OWL}Class", f"{_RDFS}Class", f"{_SKOS}Concept"}
_RETIRED = {f"{_OWL}DeprecatedClass", "http://www.geneontology.org/formats/oboInOwl#ObsoleteClass"}
_NO_TERMS = {f"{_OWL}Thing", f"{_OWL}Nothing", f"{_RDFS}Resource", f"{_RDF}nil", *_RETIRED}
_NAMES = "http://xmlns.com/foaf/0.1/name", "http://schema.org/name", "https://schema.org/name"
_LABELS = f"{_SKOS}prefLabel", f"{_SKOS_XL}literalForm", f"{_RDFS}label", *_NAMES
# For files that use relative IRIs without giving a base.
_BASE, _BLANK = "file:///", "_:"


def read_rdf(raw: IO[bytes], name: str, options: ReadOptions) -> EdgeTable:
    """OWL and SKOS are hierarchies. Triples that give no term a parent are a network."""
    text = whole_text(raw, name, options.encoding, growth=10).lstrip()
    if re.match(r"(Prefix|Ontology)[(:]|(<\?.*?\?>|<!.*?>|\s)*+<Ontology\b", text, re.S):
        raise InputError(f"{name} is OWL in another syntax. Save it as RDF/XML or Turtle.")
    # Files of every syntax are called .owl. Turtle includes N-Triples.
    syntax = RdfFormat.JSON_LD if re.match(r'\[?\s*\{\s*"', text) else RdfFormat.TURTLE
    syntax = RdfFormat.RDF_XML if re.match(r"<[?!]|<[\w:]+\s", text) else syntax
    with read_as(name, syntax.name):
        if syntax == RdfFormat.RDF_XML:
            # Oxigraph would accept a file that is cut short, and expand entities without limit.
            expat.ParserCreate().Parse(text, True)
            text = re.sub(r"\A<\?xml.*?\?>", "", text, flags=re.S)
        try:
            found = _of_triples(parse(text, syntax, base_iri=_BASE, lenient=True))
        except SyntaxError as error:
            if "remote context" in str(error):
                raise ValueError("a remote @context is never fetched: paste it in") from error
            raise
    _find_terms(found)
    links = found.links
    if links[IS_A] or found.genera:
        found.links = {key: [x for x in pairs if _is_named(x[1])] for key, pairs in links.items()}
        return ontology_table(found, name, options)
    headers = {node for node, kind in links[f"{_RDF}type"] if kind == f"{_OWL}Ontology"}
    found.terms = {node for pairs in links.values() for pair in pairs for node in pair} - headers
    usual = [key for key in links if not key.startswith((IS_A, _RDF, _RDFS, _OWL, _SKOS_XL))]
    table = ontology_table(found, name, options, () if options.relations else tuple(usual))
    return table.remarking("a network, since no term has a parent")


def _of_triples(triples: Iterable) -> Ontology:
    found, names, blanks = Ontology(), defaultdict(list), dict[str, int]()

    def key(node: Any) -> str:
        if isinstance(node, BlankNode):  # The parser's own ids are random.
            return f"{_BLANK}{blanks.setdefault(node.value, len(blanks) + 1)}"
        return id_of(node.value).removeprefix(_BASE)

    for triple in triples:
        term, predicate, value = key(triple.subject), triple.predicate.value, triple.object
        if not isinstance(value, Literal):
            found.links[key(triple.predicate)].append((term, key(value)))
        elif predicate in _LABELS:
            language = (value.language or "en").lower().partition("-")[0]
            names[term].append((language != "en", _LABELS.index(predicate), language, value.value))
        elif predicate == f"{_OWL}deprecated" and value.value.strip().lower() in ("true", "1"):
            found.obsolete.add(term)
    for term, label in found.links.pop(f"{_SKOS_XL}prefLabel", []):
        names[term] += names.get(label, [])
    found.labels = {term: min(offered)[-1] for term, offered in names.items() if offered}
    return found


def _find_terms(found: Ontology) -> None:
    """Turn OWL's and SKOS's own links into terms and their parents."""
    links = found.links
    types, above = links[f"{_RDF}type"], links.pop(f"{_RDFS}subClassOf", [])
    on, some = (dict(links.pop(f"{_OWL}{key}", [])) for key in ("onProperty", "someValuesFrom"))
    parts, same = defaultdict(list), links.get(f"{_OWL}equivalentClass", [])
    for key in (f"{_OWL}intersectionOf", f"{_RDF}first", f"{_RDF}rest"):
        for whole, part in links.pop(key, []):
            parts[whole].append(part)
    # Each pair is a term and a class that holds it. So does each part of an intersection.
    pending = [(a, b) for a, b in (*above, *same, *(x[::-1] for x in same)) if not _is_named(b)]
    pending += [(a, b) for a, b in above if b in on] + [(a, b) for a in parts for b in parts[a]]
    seen = set()
    while pending:
        term, other = pair = pending.pop()
        if other in on and other in some:
            links[on[other]].append((term, some[other]))
        elif _is_named(term) and _is_named(other):
            found.genera.append(pair)
        elif _is_named(term) and pair not in seen:
            seen.add(pair)
            pending += [(term, part) for part in parts.get(other, ())]
    narrower = [(term, other) for other, term in links.pop(f"{_SKOS}narrower", [])]
    below = [*above, *narrower, *links.pop(f"{_SKOS}broader", [])]
    links[IS_A] = [pair for pair in below if all(map(_is_named, pair))]
    typed = [term for term, kind in types if kind in _TERM_TYPES]
    found.terms = set(filter(_is_named, [*typed, *(term for term, _ in below + found.genera)]))
    found.obsolete |= {term for term, kind in (*types, *above) if kind in _RETIRED}
    found.conditional = sum(term.startswith(_BLANK) for term, _ in above)


def _is_named(term: str) -> bool:
    return not term.startswith(_BLANK) and term not in _NO_TERMS
