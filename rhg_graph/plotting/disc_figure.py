"""The disc as a PNG or SVG figure.

Level labels stay inside the rim and radial ones outside it, each in its own slot.
"""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.text import Text
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.hyperbolic.geometry import geodesic
from rhg_graph.plotting import rim, style
from rhg_graph.plotting.disc_map import HUBS, DiscMap, View
from rhg_graph.plotting.legend import draw_legend
from rhg_graph.plotting.overview_data import general_words, subtopic_marks
from rhg_graph.plotting.style import INK, MUTED, one_line, size_of

# In points, as are all lengths here.
_SIDE, _RIM_GAP, _MARGIN = 720, 7, 12
# The names outside the rim get about so much room a letter, within these bounds.
_LETTER, _RIM_ROOM = 8, (12, 77)
_LONGEST_LABEL, _LONGEST_RIM_LABEL = 48, 18
_OUTER_BAND = 0.8
_RIM_SHARE = 0.6
# Bounds the search for words that still find room.
_TRIES_PER_LABEL = 6
# More dots or lines than this enter an SVG file as one image.
_MAX_SHAPES = 5_000
# More lines than this add time, but nothing that can be seen.
_MAX_LINES = 150_000

_KEYS = {"native": "Native projection: radius ∝ r.", "poincare": "Poincaré disc."}
_BACKING = {"fc": "w", "lw": 0, "alpha": 0.7, "pad": 0.6}
_RIM_SLOTS = 144
_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
_CLEARANCE = np.array([1.5, 0.75])


def draw_disc(disc: DiscMap, view: View, path: str | Path) -> None:
    with style.saved_figure(path, _SIDE / 72, _SIDE / 72, layout=None) as figure:
        compose(figure, disc, view, embedded=Path(path).suffix.lower() == ".png")


def disc_figure(disc: DiscMap, view: View) -> Figure:
    with style.new_figure(_SIDE / 72, _SIDE / 72, layout=None) as figure:
        compose(figure, disc, view, embedded=True)
    return figure


def compose(figure: Figure, disc: DiscMap, view: View, *, embedded: bool) -> None:
    """Draw on a square figure, which a legend widens.

    `embedded` says that the file will hold the letters' shapes.
    """
    picture = _Picture(figure, disc, view, embedded)
    if not picture.is_overview:
        picture.draw_grid()
    picture.draw_lines()
    picture.draw_words()
    picture.draw_highlights()
    picture.label_rim()
    if disc.topics:
        rim.draw_topics(picture.axes, disc.topics, picture.radius)
    picture.label_overview() if picture.is_overview else picture.label_inside()
    picture.add_legend()
    picture.draw_captions()


class _Picture:
    def __init__(self, figure: Figure, disc: DiscMap, view: View, embedded: bool) -> None:
        self.figure, self.disc, self.view = figure, disc, view
        span = -_SIDE / 2, _SIDE / 2
        self.axes = figure.add_axes((0, 0, 1, 1), xlim=span, ylim=span)
        self.axes.set_axis_off()
        # Among edges, the line from a dot to its name would pass for one more.
        self.names_rim = view.labels > 0 and not view.edges and not disc.topics
        longest = max(map(len, disc.names)) if self.names_rim else 0
        self.rim_room = rim.ROOM if disc.topics else float(np.clip(_LETTER * longest, *_RIM_ROOM))
        self.radius = _SIDE / 2 - 4 - self.rim_room - _RIM_GAP
        self.is_overview = disc.overview is not None
        self.dots = self.project(disc.r, disc.theta)
        if disc.overview is not None:
            self.dots = self.radius * disc.overview
        self.diameters = np.clip(24 / len(self.dots) ** 0.27, 0.7, 5) * (1 + 1.4 * disc.prominence)
        self.colouring = disc.colouring(view.colour)
        self.colours = self.colouring.colours
        self.starts, self.ends, self.lines_caption = disc.lines_drawn(view, _MAX_LINES)
        legend = [self.colouring.attribute or "", *(entry.text for entry in self.colouring.entries)]
        legend += [topic.name for topic in disc.topics]
        style.use_fonts_for([disc.title, *legend, *disc.names], embedded=embedded)
        matplotlib.rcParams["text.parse_math"] = False  # a user's `$` starts no formula
        self.board = Board(self.radius + (0 if disc.topics else _RIM_GAP - 2))
        self.labelled: set[int] = set()
        self.spare_labels = view.labels

    def project(self, r: ArrayLike, theta: ArrayLike) -> Floats:
        if self.view.projection == "native":
            share = np.divide(r, self.disc.reach)
        else:
            share = np.tanh(np.multiply(r, self.disc.zeta / 2))
        return self.radius * np.stack([share * np.cos(theta), share * np.sin(theta)], axis=-1)

    def draw_grid(self) -> None:
        disc = Circle((0, 0), self.radius, fc="#fafbfd", ec="#c9ceda", lw=0.7, zorder=0)
        self.axes.add_patch(disc)
        for r in np.arange(self.disc.ring_step, self.disc.reach, self.disc.ring_step):
            radius = float(self.project(r, 0)[0])
            ring = Circle((0, 0), radius, fill=False, ec=INK, alpha=0.11, lw=0.6, zorder=1.5)
            self.axes.add_patch(ring)

    def draw_lines(self) -> None:
        """A line has the colour of its outer end, so that a hub's lines show whom they reach."""
        start, end = self.starts, self.ends
        if not len(start):
            return
        outer = np.where(self.disc.r[start] >= self.disc.r[end], start, end)
        width = np.clip(30 / len(start) ** 0.5, 0.25, 0.9)
        alpha = np.clip(30 / len(start) ** 0.5, 0.05, 0.7) / (2 if self.view.highlighted else 1)
        # Geodesics run in bundles, which must stay paler than the dots on them.
        tints = 1 - 0.6 * (1 - self.colours[outer])
        self._draw_geodesics(start, end, colors=tints, lw=width, alpha=alpha)

    def draw_words(self) -> None:
        count = len(self.dots)
        order, opacity = np.arange(count), 0.62
        if self.colouring.attribute is not None:
            # Grey goes underneath, and the dots must be solid enough to match the legend.
            order, opacity = np.lexsort((self.disc.prominence, ~self.colouring.faint)), 0.85
        self.axes.scatter(
            self.dots[order, 0],
            self.dots[order, 1],
            s=self.diameters[order] ** 2,
            c=self.colours[order],
            edgecolors="w",
            lw=self.diameters[order] / 14 if len(self.starts) else 0,
            alpha=opacity / 2 if self.view.highlighted else opacity,
            rasterized=count > _MAX_SHAPES,
            zorder=2,
        )

    def draw_highlights(self) -> None:
        chosen, around = list(self.view.highlighted), []
        for word in chosen:
            others = self.disc.neighbours(word, self.view.neighbours)[0]
            ends = np.full(len(others), word), others
            self._draw_geodesics(*ends, colors=[self.colours[word] * 0.8], lw=0.9, zorder=3)
            around += others.tolist()
        marked = list(dict.fromkeys(chosen + around))
        for word in marked:
            self._mark(word, 8 if word in chosen else 4.5)
            self.board.reserve(self.dots[word], np.full(2, 5.0 if word in chosen else 2.0))
        for word in marked:
            look = {"size": 13, "weight": "bold"} if word in chosen else {"size": 9.5}
            self._label(word, np.arange(6.0, 150, 6), margin=0.5, color=INK, **look)

    def label_rim(self) -> None:
        """Where words crowd, the most prominent of each sector is named outside the rim."""
        if not self.names_rim or len(self.dots) <= self.view.labels / 2:
            return
        radii = np.hypot(*self.dots.T)
        # A few strays can push the rim far beyond the crowd.
        outer = radii >= min(_OUTER_BAND * self.radius, np.median(radii))
        outer[list(self.labelled)] = False
        candidates = self.disc.order[outer[self.disc.order]]
        is_cut = [len(self.disc.names[word]) > _LONGEST_RIM_LABEL for word in candidates]
        candidates = candidates[np.argsort(is_cut, kind="stable")]
        slots = rim_slots(self.disc.theta, candidates, int(_RIM_SHARE * self.view.labels))
        for word, angle in slots.items():
            heading = np.array([np.cos(angle), np.sin(angle)])
            text = self._text(word, _LONGEST_RIM_LABEL, size=8.5, color=self._ink(word))
            room = self.rim_room, 10
            text.set_fontsize(8.5 * min(1, *(room / size_of(text))))
            text.set(
                position=heading * (self.radius + _RIM_GAP),
                rotation=np.degrees(angle) + 180 * (heading[0] < 0),
                rotation_mode="anchor",
                horizontalalignment="right" if heading[0] < 0 else "left",
            )
            leader = np.array([self.dots[word], heading * (self.radius + _RIM_GAP - 2)])
            self.axes.plot(*leader.T, color=self.colours[word], lw=0.4, alpha=0.55, zorder=1)
            self.labelled.add(word)
        self.spare_labels -= len(slots)

    def label_inside(self) -> None:
        # One word from each patch goes first, so that a crowd does not use up the tries.
        order = self.disc.order
        patches = np.floor(self.dots[order] / 12) @ [1, _SIDE]
        first = np.zeros(len(order), bool)
        first[np.unique(patches, return_index=True)[1]] = True
        queue = np.concatenate([order[first], order[~first]])
        roomy = len(order) <= self.view.labels
        hubs = order[: HUBS if self.disc.topics else 0]
        tries = _TRIES_PER_LABEL * self.view.labels
        if self.view.edges and not roomy:
            # Labels hide edges, so only the hubs get one.
            queue, tries = order, 2 * self.view.labels
        elif self.disc.topics:
            queue = order
        for word in queue[:tries].tolist():
            if not self.spare_labels:
                break
            if word in self.labelled:
                continue
            look = {"size": 8 + 3 * self.disc.prominence[word], "color": self._ink(word)}
            gaps, margin = ([4.0, 10, 16, 24, 36], 1) if roomy or word in hubs else ([3.5], 4)
            if self._label(word, np.array(gaps), margin=margin, **look):
                self._mark(word, max(3.2, self.diameters[word]) if self.view.edges else 3.2)
                self.board.reserve(self.dots[word], np.zeros(2))
                self.spare_labels -= 1

    def label_overview(self) -> None:
        """General words fill the middle, and the largest subtopics are named where they fit."""
        looks: Any = {"size": 8, "color": MUTED}, {"size": 6.5, "bbox": _BACKING}
        marks = general_words(self.disc), subtopic_marks(self.disc)[: self.view.labels]
        for own, look in zip(marks, looks, strict=True):
            for mark in own:
                place = self.radius * np.array([mark["x"], mark["y"]])
                name = one_line(", ".join(mark["text"].split(", ")[:2]), 28)
                text = self.axes.text(
                    place[0], place[1], name, ha="center", va="center", zorder=5, **look
                )
                if self.board.is_free(place, size_of(text) + (4 if "bbox" in look else 0)):
                    self.board.reserve(place, size_of(text))
                else:
                    text.remove()

    def add_legend(self) -> None:
        if self.colouring.attribute is None:
            return
        right = draw_legend(self.axes, self.colouring, _SIDE / 2 + _MARGIN) + _MARGIN
        self.figure.set_figwidth((_SIDE / 2 + right) / 72)
        self.axes.set_xlim(-_SIDE / 2, right)

    def draw_captions(self) -> None:
        corner, right = _SIDE / 2 - _MARGIN, self.axes.get_xlim()[1] - _MARGIN
        title = self.axes.text(-corner, corner, one_line(self.disc.title, 32), size=17, va="top")
        title.set_fontweight("bold")
        title.set_fontsize(17 * min(1, 170 / size_of(title)[0]))
        key = f"{_KEYS[self.view.projection]}\nRings are {self.disc.ring_step:g} apart in r."
        if self.disc.radii is not None:
            key += "\nr is the lesser of r out and r in."
        if self.is_overview:
            key = (
                "An overview, with a sector for each topic.\nNear means alike; no distance is true."
            )
        if self.disc.ball is not None:
            key = f"{self.disc.graph.kind.node.title()}s that look close may be far apart.\n"
            key += "Only the coordinates d0 and d1 are drawn."
        facts = "\n".join([self.disc.description.replace(", ", ",\n"), self.lines_caption]).strip()
        look: Any = {"size": 8.5, "color": MUTED, "va": "bottom", "linespacing": 1.4}
        self.axes.text(-corner, -corner, facts, **look)
        self.axes.text(right, -corner, key, ha="right", **look)

    def _draw_geodesics(self, start: Integers, end: Integers, **look: Any) -> None:
        r, theta, zeta = self.disc.r * self.disc.zeta, self.disc.theta, self.disc.zeta
        many = len(start) > _MAX_SHAPES
        ends = r[start], theta[start], r[end], theta[end]
        along, angle = geodesic(*ends, steps=24 if many else 64)
        lines: Any = self.project(along / zeta, angle)
        if self.is_overview:
            lines = np.stack([self.dots[start], self.dots[end]], axis=1)
        self.axes.add_collection(LineCollection(lines, rasterized=many, **({"zorder": 1} | look)))

    def _mark(self, word: int, diameter: float) -> None:
        colour = self.colours[word] * 0.8
        self.axes.plot(*self.dots[word], "o", ms=diameter, c=colour, mec="w", mew=0.4, zorder=4)

    def _label(self, word: int, gaps: Floats, *, margin: float, **look: Any) -> bool:
        dot = self.dots[word]
        # Measuring text is slow, and most words have no room even for one letter.
        if self.board.find(dot, np.array([4.0, 7.0]), gaps, margin=margin) is None:
            return False
        text = self._text(word, _LONGEST_LABEL, ha="center", **look)
        size = size_of(text)
        centre = self.board.find(dot, size, gaps, margin=margin)
        if centre is None:
            text.remove()
            return False
        self.board.reserve(centre, size)
        text.set(position=centre, bbox=_BACKING)
        nearest = np.clip(dot, centre - size / 2, centre + size / 2)
        if np.hypot(*(nearest - dot)) > 6.5:
            self.axes.plot(*np.array([dot, nearest]).T, color=INK, lw=0.45, zorder=3)
        self.labelled.add(word)
        return True

    def _text(self, word: int, length: int, **look: Any) -> Text:
        shown = one_line(self.disc.names[word], length)
        return self.axes.text(0, 0, shown, va="center", zorder=5, **look)

    def _ink(self, word: int) -> Floats:
        faded = 0.25 if self.view.highlighted else 0
        return self.colours[word] * 0.62 * (1 - faded) + faded


class Board:
    """The inside of a circle, handed out in rectangles to whoever asks first."""

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._centres, self._halves = np.empty((0, 2)), np.empty((0, 2))

    def reserve(self, centre: Floats, size: Floats) -> None:
        self._centres = np.vstack([self._centres, centre])
        self._halves = np.vstack([self._halves, size / 2 + _CLEARANCE])

    def is_free(self, centre: Floats, size: Floats) -> bool:
        is_apart = (abs(centre - self._centres) >= size / 2 + self._halves).any(axis=1).all()
        return bool(is_apart and np.hypot(*(abs(centre) + size / 2)) <= self._radius)

    def find(self, dot: Floats, size: Floats, gaps: Floats, *, margin: float) -> Floats | None:
        """The centre of the nearest free rectangle at one of `gaps` from `dot`."""
        half = size / 2
        slants = np.hypot(*_DIRECTIONS.T)[:, None]
        centres = (dot + _DIRECTIONS * (half + gaps[:, None, None] / slants)).reshape(-1, 2)
        apart = abs(centres[:, None] - self._centres) >= half + margin + self._halves
        inside = np.hypot(*(abs(centres) + half).T) <= self._radius
        free = np.flatnonzero(inside & apart.any(axis=2).all(axis=1))
        return centres[free[0]] if len(free) else None


def rim_slots(theta: Floats, candidates: Integers, limit: int) -> dict[int, float]:
    """The first of `candidates` in each slot around the rim, with the slot's angle."""
    slots = (theta[candidates] / (2 * np.pi) % 1 * _RIM_SLOTS).astype(int) % _RIM_SLOTS
    winners = np.sort(np.unique(slots, return_index=True)[1])[:limit]
    return {int(candidates[i]): (slots[i] + 0.5) * 2 * np.pi / _RIM_SLOTS for i in winners}
