"""Each node's colour, from its angle or from an attribute, and the legend that explains it."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import NDArray

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import SIDE, Graph
from rhg_graph.core.names import shown
from rhg_graph.core.nodes import ATTRIBUTE_PREFIX, properties_of
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.plotting.style import AMBER, BLUE, GREEN, ORANGE, PURPLE, SKY, angle_colours
from rhg_graph.sectors import Topic

# The commonest categories get the colours that suit colour-blind readers. Few can tell more apart.
_CATEGORIES = [BLUE, ORANGE, GREEN, AMBER, PURPLE, SKY]
_CATEGORIES += ["#5b2a9d", "#8c510a", "#8fb800", "#b0124d", "#12474f", "#f59b8f"]
_OTHERS, _MISSING = "#858b99", "#c9cdd6"
_STEPS = 120
# Numbers get a logarithmic scale if a linear one would give half of them this share of it.
_CROWDED = 0.05
_NAMES_OFFERED = 30
# Beyond this, matplotlib's search for round ticks overflows.
_LARGEST_ROUNDED = 1e150


@dataclass(frozen=True)
class Entry:
    """A line of the legend: `count` nodes have the colour in row `shade` of the palette."""

    text: str
    count: int
    shade: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Colouring:
    """Node i has the RGB colour `palette[shades[i]]`, because its `attribute` is `values[i]`.

    For numbers, `scale` holds the colours from least to greatest, and each of `ticks` is a share
    of the way along it, with its text. Nodes that are `faint` have no colour of their own.
    """

    palette: Floats
    shades: Integers
    attribute: str | None = None
    values: list[str | None] | None = None
    entries: list[Entry] = field(default_factory=list)
    scale: Floats | None = None
    ticks: list[tuple[float, str]] = field(default_factory=list)
    first_grey: int = _STEPS

    @property
    def colours(self) -> Floats:
        return self.palette[self.shades]

    @property
    def faint(self) -> NDArray[np.bool_]:
        return self.shades >= self.first_grey


def by_angle(theta: Floats) -> Colouring:
    return Colouring(
        palette=angle_colours((np.arange(_STEPS) + 0.5) * 2 * np.pi / _STEPS),
        shades=(theta / (2 * np.pi) % 1 * _STEPS).astype(int) % _STEPS,
    )


def by_sector(topics: Sequence[Topic], sectors: Integers) -> Colouring:
    palette = np.vstack([sector_colours(topics), to_rgba_array(_MISSING)[:, :3]])
    return Colouring(palette=palette, shades=sectors, first_grey=len(topics))


def sector_colours(topics: Sequence[Topic]) -> Floats:
    """Hues in steps that leave no two neighbours alike, as those of their angles would be."""
    count = len(topics)
    step = next(step for step in itertools.count(count // 3 + 1) if math.gcd(step, count) == 1)
    return angle_colours(np.arange(count) * step * 2 * np.pi / max(count, 1))


def by_attribute(graph: Graph, name: str) -> Colouring:
    """Numbers get a scale, unless they are whole and few enough to be the codes of classes."""
    own = {key.removeprefix(ATTRIBUTE_PREFIX): row for key, row in properties_of(graph).items()}
    measures = {"degree": graph.degrees(), "count": graph.counts}
    columns = own | {k: v.tolist() for k, v in measures.items() if v is not None and k not in own}
    key = name if name in columns else name.removeprefix(ATTRIBUTE_PREFIX)
    if key == SIDE and key not in columns:
        key = graph.side_name or key
    if key not in columns:
        raise _unknown(graph, name, list(columns))
    texts = list(map(_text, columns[key]))
    values = [np.nan if text is None else v for v, text in zip(columns[key], texts, strict=True)]
    if not all(type(value) in (int, float) for value in values):
        return _by_category(key, texts, are_numbers=False)
    numbers = np.array(values, float)
    distinct = np.unique(numbers[np.isfinite(numbers)])
    are_codes = key in own and len(distinct) <= len(_CATEGORIES) and not (distinct % 1).any()
    if are_codes or len(distinct) < 2:
        return _by_category(key, texts, are_numbers=True)
    return _by_number(key, numbers, texts)


def _unknown(graph: Graph, name: str, names: list[str]) -> InputError:
    offers = ", ".join(map(shown, names[:_NAMES_OFFERED]))
    if len(names) > _NAMES_OFFERED:
        offers += f" and {len(names) - _NAMES_OFFERED:,} more"
    if not graph.attributes:
        offers += f". To add attributes, load the graph with {argument('nodes')}"
    lack = f"No {graph.kind.node} has the attribute {shown(name)}."
    return InputError(f"{lack} {argument('colour')} takes {offers}.")


def _text(value: Any) -> str | None:
    """
    >>> [_text(value) for value in (2.0, 1 / 3, ["a", "b"], " ", None)]
    ['2', '0.333333', 'a, b', None, None]
    """
    if isinstance(value, list):
        value = ", ".join(_text(item) or "" for item in value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:g}"
    return None if value is None else str(value).strip() or None


def _by_category(name: str, texts: list[str | None], *, are_numbers: bool) -> Colouring:
    counts = Counter(text for text in texts if text is not None)
    ranked = sorted(counts, key=float if are_numbers else lambda text: (-counts[text], text))
    named, rest = ranked[: len(_CATEGORIES)], ranked[len(_CATEGORIES) :]
    others, missing = len(named), len(named) + 1
    shade_of: dict[str | None, int] = {text: shade for shade, text in enumerate(named)}
    shade_of[None] = missing
    entries = [Entry(text, counts[text], shade_of[text]) for text in named]
    if rest:
        text = rest[0] if len(rest) == 1 else f"{len(rest):,} others"
        entries.append(Entry(text, sum(counts[each] for each in rest), others))
    return Colouring(
        palette=to_rgba_array([*_CATEGORIES[:others], _OTHERS, _MISSING])[:, :3],
        shades=np.array([shade_of.get(text, others) for text in texts]),
        attribute=name,
        values=texts,
        entries=entries + _missing(texts.count(None), missing),
        first_grey=others,
    )


def _by_number(name: str, numbers: Floats, texts: list[str | None]) -> Colouring:
    finite = numbers[np.isfinite(numbers)]
    low, high = float(finite.min()), float(finite.max())
    middle = float(np.quantile(finite, 0.5, method="lower"))
    is_crowded = low > 0 and high > 10 * low and middle - low < _CROWDED * (high - low)
    # The difference of two large numbers can overflow.
    flatten: Any = np.log if is_crowded else lambda values: values / max(-low, high)

    def share(values: Any) -> Any:
        return np.interp(flatten(values), [flatten(low), flatten(high)], [0, 1])

    locator = (
        LogLocator(subs=(1,) if high > 1000 * low else (1, 3), numticks=9)
        if is_crowded
        else MaxNLocator(5, integer=not (finite % 1).any())
    )
    offered = locator.tick_values(low, high) if max(-low, high) < _LARGEST_ROUNDED else []
    marks = [mark for mark in offered if low <= mark <= high]
    marks = marks if len(marks) > 1 else [low, high]
    known = ~np.isnan(numbers)
    shades = np.full(len(numbers), _STEPS)
    shades[known] = np.rint(share(numbers[known].clip(low, high)) * (_STEPS - 1))
    # The brightest yellows would vanish on white paper.
    scale = colormaps["viridis"](np.linspace(0.03, 0.92, _STEPS))[:, :3]
    return Colouring(
        palette=np.vstack([scale, to_rgba_array(_MISSING)[:, :3]]),
        shades=shades,
        attribute=name,
        values=texts,
        entries=_missing(int((~known).sum()), _STEPS),
        scale=scale,
        ticks=[(float(share(mark)), _tick_text(mark)) for mark in marks],
    )


def _tick_text(mark: float) -> str:
    """
    >>> [_tick_text(mark) for mark in (0.1 + 0.2, 1990.0, 2e6, -3e-7)]
    ['0.3', '1990', '2,000,000', '−3e−07']
    """
    return (f"{mark:,.12g}" if abs(mark) >= 10_000 else f"{mark:.12g}").replace("-", "−")


def _missing(count: int, shade: int) -> list[Entry]:
    return [Entry("no value", count, shade)] if count else []
