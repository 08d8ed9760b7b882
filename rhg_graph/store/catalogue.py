"""`Graph` nodes: which graphs exist, their format, and which steps each has been through."""

import math
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from rhg_graph.core.kinds import HIERARCHY, KINDS, NETWORK, WORDS, Kind
from rhg_graph.core.limits import MAX_NAME_LENGTH, MAX_SEED, MAX_SPACE_DIM
from rhg_graph.core.source_marks import SOURCE_MARKS, as_setting, marks_in, sparing, without_marks
from rhg_graph.core.spelling import argument, step_call
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.fitting.options import FIT_METHODS, FitOptions
from rhg_graph.matching.options import CUSTOM, MatchOptions, readout_for
from rhg_graph.store.connection import Connection, Rows, Transaction
from rhg_graph.vectors.options import FACTORISATIONS, READOUTS, SVD, EmbedOptions

FORMAT = 4
RELATIONSHIPS = {WORDS: "BPMI", NETWORK: "BPMI", HIERARCHY: "IS_A"}
RELATIONSHIPS |= {kind: "SIMILAR" for kind in KINDS.values() if kind.has_vectors}
SIZES = ("words", "word_edges", "points", "point_edges")
_STEP_OPTIONS = {"match": MatchOptions, "embed": EmbedOptions, "fit": FitOptions, "topics": None}
# Enough to make the same kind of result again.
_REPEATED = (
    *("method", "discs", "guide", "readout", "dim", "power", "closure", "objective", "like"),
    "unweighted",
)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def is_numbers(value: Any, length: int | None = None) -> bool:
    """A list of numbers, finite or not. A stored list holds one type throughout."""
    is_list = type(value) is list and len(value) > 0 and length in (None, len(value))
    return is_list and type(value[0]) in (int, float)


def are_finite(value: Any) -> bool:
    return is_numbers(value) and all(map(is_number, value))


_Rule = tuple[str, Callable[[Any], bool]]
_COUNT: _Rule = "a whole number above 0", lambda value: type(value) is int and value > 0
_POSITIVE: _Rule = "a number above 0", lambda value: is_number(value) and value > 0
_NOT_NEGATIVE: _Rule = "a number of at least 0", lambda value: is_number(value) and value >= 0
_TEXT: _Rule = "text", lambda value: type(value) is str
# What the steps rely on, among the Graph node's properties.
_SETTINGS: dict[str, _Rule] = {
    **dict.fromkeys(("format", "match_discs", "embed_dim", "fit_dim", "neighbours"), _COUNT),
    **dict.fromkeys(("radius", "alpha", "zeta", "shift"), _POSITIVE),
    **dict.fromkeys(("temperature", "embed_power", "fit_holdout"), _NOT_NEGATIVE),
    **dict.fromkeys(("match_method", "match_guide", "embed_method", "fit_method"), _TEXT),
    **dict.fromkeys(("cypher", "cypher_key", "encoder"), _TEXT),
    "topics_names": ("a list of text", lambda v: type(v) is list and {*map(type, v)} == {str}),
    **dict.fromkeys(
        ("load_digests", "cypher_added"),
        ("a list of text", lambda v: type(v) is list and {*map(type, v)} <= {str}),
    ),
    "passages": ("a whole number of at least 0", lambda v: type(v) is int and v >= 0),
    "topics_starts": ("a list of angles in order", lambda v: are_finite(v) and v == sorted(v)),
    "space_dim": (
        f"a whole number from 2 to {MAX_SPACE_DIM}",
        lambda value: type(value) is int and 2 <= value <= MAX_SPACE_DIM,
    ),
    "kind": (f"one of {', '.join(KINDS)}", lambda value: value in [*KINDS]),
    "match_readout": (f"one of {', '.join(READOUTS)}", lambda value: value in READOUTS),
    "seed": ("a whole number of at least 0", lambda v: type(v) is int and 0 <= v <= MAX_SEED),
    "match_disc_weights": ("a list of numbers", are_finite),
}


def is_sound(key: str, value: Any) -> bool:
    return key not in _SETTINGS or _SETTINGS[key][1](value)


@dataclass(frozen=True)
class StoredGraph:
    """A named graph, with its `Graph` node's properties as they stood when it was opened.

    A finished step (load, match, embed, fit, topics) leaves properties that start with its name,
    among them a random `<step>_id` by which others notice that it has been run again.
    """

    connection: Connection
    settings: dict[str, Any]
    # Set within `writing`, whose queries commit together.
    transaction: Transaction | None = None

    @property
    def name(self) -> str:
        return self.settings["name"]

    @property
    def _name_on_nodes(self) -> str:
        return self.name

    @property
    def kind(self) -> Kind:
        return KINDS[self.setting("kind", _kind_by(self.settings).name)]

    @property
    def relationship(self) -> str:
        return relationship_of(self.settings)

    @property
    def is_hierarchy(self) -> bool:
        return self.kind is HIERARCHY

    @property
    def keeps_direction(self) -> bool:
        return self.kind is NETWORK and self.settings.get("keep_direction") is True

    @property
    def map_step(self) -> str:
        """Whichever of `match` and `fit` ran last, or else the one to run.

        Earlier releases did not record the order, and drew a match wherever there was one.
        """
        last = (self.settings.get("map_step"), "match", "fit")
        done = (step for step in last if step in ("match", "fit") and self.has(step))
        return next(done, self.kind.step if self.has_disc else "fit")

    @property
    def has_disc(self) -> bool:
        return not self.is_hierarchy and self.settings.get("load_points") != 0

    @property
    def has_outgrown_disc(self) -> bool:
        """Nodes that are added get no random points, and a match needs one for each."""
        nodes, points = (self.settings.get(key, 0) for key in ("load_words", "load_points"))
        return is_number(nodes) and is_number(points) and nodes > points > 0

    @property
    def has_vectors_of_match(self) -> bool:
        """A method that an edit has spoilt may have used the assignment too."""
        method = FACTORISATIONS.get(str(self.settings.get("embed_method")))
        return self.has("embed") and (method is None or method.of_assignment)

    @property
    def space_dim(self) -> int:
        """Graphs from before there were balls do not record it."""
        return self.setting("space_dim", 2)

    @property
    def usual_step(self) -> str:
        """Whose result is asked about by default: the vectors if there are any, else the map."""
        is_unplaced = self.map_step == "match" and not self.has("match")
        return "embed" if self.has("embed") or is_unplaced else self.map_step

    def settings_of(self, step: str) -> dict[str, Any]:
        own = (key for key in self.settings if key.startswith(f"{step}_"))
        return {key.removeprefix(f"{step}_"): self.settings[key] for key in own}

    def run(self, query: str, /, *tokens: str, **parameters: Any) -> Rows:
        """Without `tokens`, the query's `:Tokens` is the type of this graph's own edges."""
        run, tokens = self.transaction or self.connection.run, tokens or (self.relationship,)
        return run(query, *tokens, graph=self._name_on_nodes, **parameters)

    def update(self, settings: dict[str, Any]) -> None:
        """Set properties of the `Graph` node. None removes one."""
        self.run("graphs/update", settings=settings)

    def setting(self, key: str, default: Any = None) -> Any:
        """A property of the `Graph` node, which is refused if an edit has made it unusable."""
        value = self.settings.get(key, default)
        if is_sound(key, value):
            return value
        step = key.partition("_")[0]
        step = step if step in _STEP_OPTIONS else "load"
        raise self.edited(step, "The Graph node", key, value, _SETTINGS[key][0])

    def edited(self, step: str, owner: str, key: str, value: Any, expected: str) -> InputError:
        """Names an unusable property that `step` wrote, its owner, and how to mend it."""
        written = textwrap.shorten(repr(value), 60, placeholder=" …")
        found = f"no `{key}`" if value is None else f"`{key}` = {written}"
        return InputError(
            f"{owner} of {self.name!r} has {found}, which should be {expected}. {self.remedy(step)}"
        )

    def remedy(self, step: str) -> str:
        """How to mend an edit to what `step` wrote."""
        if step == "load":
            return f"Mend that edit in Cypher, or load it again with {argument('replace', True)}."
        return f"It was edited. Run {self.rerun(step)}."

    def reopened(self) -> "StoredGraph":
        """The same load, with the steps finished since."""
        return self._unchanged(self.run("graphs/find"))

    def has(self, step: str) -> bool:
        return f"{step}_id" in self.settings

    def has_topics_of(self, step: str) -> bool:
        """Whether the stored topics are those of the points that `match` or `fit` last gave."""
        return self.has("topics") and self.settings.get("topics_step") == step

    def command(self, step: str, **settings: object) -> str:
        return step_call(step, self.name, **settings)

    def rerun(self, step: str, **also: object) -> str:
        """The call that does a finished step again in the same way."""
        if step == "embed" and self.has_vectors_of_match and self.has_outgrown_disc:
            return self.command(step, **also)
        used = {key: self.settings.get(f"{step}_{key}") for key in _REPEATED}
        used = {key: value for key, value in used.items() if is_sound(f"{step}_{key}", value)}
        usual = {key: getattr(_STEP_OPTIONS[step], key, None) for key in _REPEATED[1:]}
        if used.get("method") == "align":
            # A match that records no readout was made by the SVD.
            used["readout"] = used.get("readout") or SVD
            usual["readout"] = readout_for(None, used.get("discs") or 1)
        used = {k: v for k, v in used.items() if v not in (None, CUSTOM, usual.get(k))}
        return self.command(step, **used, **also)

    def catch_up(self, step: str) -> str:
        """The call that extends a finished step to nodes that were added since."""
        grown = any(
            self.settings.get(f"load_{x}") != self.settings.get(f"fit_{x}") for x in SIZES[:2]
        )
        if step == "fit" and grown and can_grow(self.settings):
            return self.command(step, new_only=True)
        return self.rerun(step)

    def describe(self) -> dict[str, Any]:
        """Today's sizes and every setting. Of a format that is too new, only its number."""
        if _is_newer(self.settings):
            return {"name": self.name, "format": self.settings["format"], **dict.fromkeys(SIZES)}
        sizes = self.sizes()
        settings = {"kind": _kind_by(self.settings).name} | without_marks(self.settings)
        return {"name": self.name, **sizes, **dict(sorted(settings.items()))} | sizes

    def require_points(self) -> None:
        self.require_undirected()
        if self.kind.has_vectors:
            raise InputError(f"{self.name!r} has no random points: its only map is that of `fit`.")
        if not self.has_disc:
            raise InputError(
                f"{self.name!r} has no random points. Map it with {self.command('fit')}, "
                f"or load it without {argument('no_disc', True)}."
            )

    def require_enough_points(self) -> None:
        if self.has_outgrown_disc:
            raise InputError(
                f"Nodes were added to {self.name!r}, so it has too few random points for a match. "
                f"Map it with {self.command('fit')}, make vectors with {self.command('embed')}, "
                f"or load the whole network again with {argument('replace', True)}."
            )

    def require_undirected(self) -> None:
        if self.is_hierarchy:
            raise InputError(
                f"{self.name!r} is a hierarchy, with no random points and no vectors. Map it with "
                f"{self.command('fit')}, or load it without {argument('directed')}."
            )

    def require(self, step: str, **advised: object) -> None:
        if step == "match":
            self.require_enough_points()
        if self.has(step):
            return
        if step == "topics":
            raise InputError(f"{self.name!r} has no topics. First run {self.command(step)}.")
        can_walk = step == "embed" and self.kind is NETWORK
        if step == "embed" and not self.has_disc and self.has("fit"):
            raise InputError(
                f"{self.name!r} has fitted coordinates but no vectors. `export` and `evaluate` "
                f"take those with {argument('what', 'poincare')}, and `similar` does by default."
                + f" For vectors, run {self.command(step)}."
                * can_walk
            )
        if step != "fit" and not can_walk:
            self.require_points()
        missing = {"match": "assignment", "embed": "vectors", "fit": "fitted coordinates"}[step]
        first = [self.command("match")] * (step == "embed" and not (can_walk or self.has("match")))
        commands = ", then ".join([*first, self.command(step, **advised)])
        raise InputError(f"{self.name!r} has no {missing}. First run {commands}.")

    def sizes(self) -> dict[str, int]:
        return dict(self.run("graphs/sizes")[0])

    def warn_if_edited(self, since: str) -> dict[str, int]:
        """Return today's sizes, with a warning if they differ from those that a step saw."""
        sizes = self.sizes()
        changes = [
            f"{key.replace('_', ' ').replace('word', self.kind.node)} {before:,} -> {sizes[key]:,}"
            for key in SIZES
            if is_number(before := self.settings.get(f"{since}_{key}")) and before != sizes[key]
        ]
        if changes:
            advice = "" if since == "load" else f" Run {self.catch_up(since)} to catch up."
            warn(f"{self.name!r} has been edited since `{since}`: {', '.join(changes)}.{advice}")
        return sizes

    @contextmanager
    def reading(self, *steps: str) -> Iterator[None]:
        """Refuse what was read if a load or one of `steps` finished meanwhile.

        Neo4j reads what is committed as it goes, so such a read could mix two states.
        """
        try:
            yield
        except Exception:
            self._unchanged(self.run("graphs/find"), *steps)
            raise
        self._unchanged(self.run("graphs/find"), *steps)

    @contextmanager
    def writing(self, *steps: str) -> Iterator["StoredGraph"]:
        """The graph in one transaction, under its lock, unless a load or a step came first."""
        with self.connection.transaction() as run:
            current = self._unchanged(run("graphs/lock", graph=self.name), *steps)
            yield replace(current, transaction=run)

    def _unchanged(self, rows: Rows, *steps: str) -> "StoredGraph":
        if not rows:
            raise StoreError(f"{self.name!r} was dropped or replaced while this command ran.")
        for step in ("load", *steps):
            if rows[0]["settings"].get(f"{step}_id") != self.settings.get(f"{step}_id"):
                raise StoreError(
                    f"Another `{step}` changed {self.name!r} while this command ran. Run it again."
                )
        return StoredGraph(self.connection, rows[0]["settings"])


@dataclass(frozen=True, kw_only=True)
class UnpublishedGraph(StoredGraph):
    """A graph that is still under its `scratch` name, where no other command can change it.

    It has no `Graph` node yet. Steps change its `settings` in place, which then become that node.
    """

    scratch: str

    @property
    def _name_on_nodes(self) -> str:
        return self.scratch

    def update(self, settings: dict[str, Any]) -> None:
        self.settings.update(settings)
        for key in (key for key, value in settings.items() if value is None):
            del self.settings[key]

    @contextmanager
    def writing(self, *steps: str) -> Iterator[StoredGraph]:
        with self.connection.transaction() as run:
            yield replace(self, transaction=run)


def _kind_by(settings: dict[str, Any]) -> Kind:
    """Graphs from before there were kinds do not record theirs."""
    undirected = WORDS if "tokens" in settings else NETWORK
    return HIERARCHY if settings.get("directed") else undirected


def can_grow(settings: dict[str, Any]) -> bool:
    """Whether a graph's fit can take in further nodes."""
    method = FIT_METHODS.get(str(settings.get("fit_method")))
    return "fit_id" in settings and method is not None and "start" in method.takes


def relationship_of(settings: dict[str, Any]) -> str:
    """The type of a graph's own edges, even if an edit has spoilt its `kind`."""
    return RELATIONSHIPS[KINDS.get(str(settings.get("kind")), _kind_by(settings))]


def check_name(name: object) -> str:
    """Return a graph's name in composed form, as typed names and file stems may differ in that."""
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A graph's name must be text of 1 to {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The name {name!r} holds a control character. Choose another.")
    return unicodedata.normalize("NFC", name)


def _is_newer(settings: dict[str, Any]) -> bool:
    version = settings.get("format")
    return type(version) is int and version > FORMAT


def check_format(settings: dict[str, Any]) -> None:
    if _is_newer(settings):
        raise StoreError(
            f"{settings.get('name')!r} is stored in format {settings.get('format')}, and this "
            f"release reads up to format {FORMAT}. It is untouched: upgrade rhg-graph to use it."
        )


def find_graph(connection: Connection, name: str) -> StoredGraph | None:
    rows = connection.run("graphs/find", graph=check_name(name))
    if not rows:
        return None
    check_format(rows[0]["settings"])
    return StoredGraph(connection, rows[0]["settings"])


def require_graph(connection: Connection, name: str) -> StoredGraph:
    """The graph in whichever readable format it has. Steps use `migrations.open_graph`."""
    if graph := find_graph(connection, name):
        return graph
    names = ", ".join(repr(graph.name) for graph in list_graphs(connection)[:10]) or "none"
    raise InputError(
        f"There is no graph named {name!r} (stored: {names}). First run `rhg-graph load SOURCE`."
    )


def list_graphs(connection: Connection) -> list[StoredGraph]:
    """Every graph, whatever its format."""
    return [StoredGraph(connection, row["settings"]) for row in connection.run("graphs/list")]


def remember_sources(graph: StoredGraph, marks: Set[str]) -> None:
    """Record further files that the graph was read from, so that no output replaces them."""
    if not marks <= marks_in(graph.settings):
        with graph.writing() as current:
            current.update(as_setting(marks_in(current.settings) | marks))


def stored_marks(connection: Connection) -> set[str]:
    """Of every graph that records them. A bare name says too little about another graph's file."""
    recorded = (each.settings for each in list_graphs(connection) if SOURCE_MARKS in each.settings)
    return {mark for settings in recorded for mark in marks_in(settings)}


def sparing_sources(graph: StoredGraph) -> AbstractContextManager[None]:
    return sparing(marks_in(graph.settings), stored_marks(graph.connection))
