"""What is known of a graph's nodes besides their edges: a key, a label and attributes."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rhg_graph.core.names import clean_name
from rhg_graph.errors import InputError

LABEL = "label"
ATTRIBUTE_PREFIX = "attr_"

_INTEGERS = range(-(2**63), 2**63)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NamedNodes:
    """Node i has the key `words[i]`, which no other node shares.

    `labels[i]` is what people call it, and may repeat. `attributes[name][i]` is a value from the
    source. None stands for a missing label or value, and `labels` is None if no node has one.
    """

    words: list[str]
    labels: list[str | None] | None = None
    attributes: dict[str, list[Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.words)


def labels_by_key(nodes: NamedNodes) -> dict[str, str | None]:
    return dict(zip(nodes.words, nodes.labels or [None] * len(nodes), strict=True))


def description_of(nodes: Iterable[Mapping[Any, Any]]) -> dict[str, Any]:
    """The `labels` and `attributes` of nodes, given each one's properties.

    >>> description_of([{"label": 7, "attr_size": np.int8(2)}, {"place": (0, 0.5)}])
    {'labels': ['7', None], 'attributes': {'place': [None, [0.0, 0.5]], 'size': [2, None]}}
    """
    rows = list(nodes)
    labels, attributes = None, {}
    keys = dict.fromkeys(key for row in rows for key in row)
    for key in keys:
        values = [storable(row.get(key)) for row in rows]
        if all(value is None for value in values):
            continue
        if key == LABEL:
            labels = [None if value is None else clean_name(str(value)) for value in values]
            continue
        name = str(key).removeprefix(ATTRIBUTE_PREFIX)
        # With both `size` and `attr_size`, each keeps its own name.
        is_taken = name in keys and name != LABEL and not name.startswith(ATTRIBUTE_PREFIX)
        attributes[str(key) if is_taken else name] = values
    return {"labels": labels, "attributes": dict(sorted(attributes.items()))}


def properties_of(nodes: NamedNodes) -> dict[str, list[Any]]:
    """The label and the attributes as columns, under the names that the store gives them."""
    columns = {ATTRIBUTE_PREFIX + str(name): values for name, values in nodes.attributes.items()}
    if nodes.labels is not None:
        columns[LABEL] = nodes.labels
    for name, values in columns.items():
        if len(values) != len(nodes):
            raise InputError(
                f"{len(nodes):,} nodes have {len(values):,} values of "
                f"{name.removeprefix(ATTRIBUTE_PREFIX)!r}. Give one for each, or None."
            )
    return {name: list(map(storable, values)) for name, values in columns.items()}


def storable(value: Any) -> Any:
    """None, a number, a truth value, text, or a list of one such kind. The rest becomes text."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.astype(str).tolist() if value.dtype.kind in "mM" else value.tolist()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, bool) or (isinstance(value, int) and int(value) in _INTEGERS):
        return value if isinstance(value, bool) else int(value)
    if isinstance(value, Mapping):
        return json.dumps({str(k): storable(v) for k, v in value.items()}, ensure_ascii=False)
    if not isinstance(value, list | tuple):
        return str(value)
    items = list(map(storable, value))
    kinds = set(map(type, items))
    if kinds == {int, float}:
        return list(map(float, items))
    alike = len(kinds) <= 1 and kinds <= {bool, int, float, str}
    return items if alike else json.dumps(items, ensure_ascii=False)
