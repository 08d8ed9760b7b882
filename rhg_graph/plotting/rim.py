"""The topics' names round the rim: where each goes, and how a figure draws them.

Lengths are in points.
"""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Wedge

from rhg_graph.core.arrays import Floats
from rhg_graph.plotting.colouring import sector_colours
from rhg_graph.plotting.style import INK, one_line, size_of
from rhg_graph.sectors import Topic

ROOM = 92
_LINES, _LINE_LENGTH = 3, 18
_BAND = 5
_SIZE = 10.5
# With more topics, a name is one line that points away from the centre.
_MOST_LEVEL = 20


def name_lines(topic: Topic) -> list[str]:
    """A word a line, or a long label over several.

    >>> name_lines(Topic("tax, health_care", 0, 1, []))
    ['tax', 'health care']
    """
    parts = one_line(topic.name, 200).replace("_", " ").split(", ")
    lines = [line for part in parts for line in textwrap.wrap(part, _LINE_LENGTH)]
    return [*lines[: _LINES - 1], lines[_LINES - 1] + "…"] if len(lines) > _LINES else lines


def slot_angle(topics: Sequence[Topic]) -> float:
    """The angle that every name has to itself."""
    return 0.8 * 2 * np.pi / max(len(topics), 8)


def name_angles(topics: Sequence[Topic]) -> Floats:
    """The middle of each sector, but for names that must make way for each other."""
    angles = np.array([topic.start + topic.width / 2 for topic in topics])
    for _ in range(min(len(topics), 100) ** 2):
        lack = np.maximum(slot_angle(topics) - np.diff(angles, append=angles[0] + 2 * np.pi), 0)
        angles += (np.roll(lack, 1) - lack) / 2
    return angles


def draw_topics(axes: Axes, topics: Sequence[Topic], radius: float) -> None:
    """A coloured band and a name for each topic, and a faint spoke between each two."""
    is_level, slot = len(topics) <= _MOST_LEVEL, slot_angle(topics) * (radius + 4 * _BAND)
    looks = zip(topics, sector_colours(topics), name_angles(topics), strict=True)
    for topic, colour, angle in looks:
        gap = min(0.004, topic.width / 4)
        ends = np.degrees([topic.start + gap, topic.start + topic.width - gap])
        axes.add_patch(Wedge((0, 0), radius + _BAND, *ends, width=_BAND, fc=colour, lw=0))
        spoke = np.outer(_heading(topic.start), [0.25 * radius, radius])
        axes.plot(*spoke, color=INK, alpha=0.14, lw=0.6, zorder=1.5)
        lines, heading = name_lines(topic), _heading(angle)
        name = "\n".join(lines) if is_level else lines[0]
        text = axes.text(0, 0, name, size=_SIZE, weight="bold", ha="center", va="center")
        size = size_of(text)
        room = (min(ROOM - _BAND, 0.9 * slot), slot) if is_level else (ROOM - _BAND, slot)
        scale = min(1, *(room / size))
        half = scale * size / 2
        # How far the text reaches back towards the centre.
        depth = abs(heading) @ half if is_level else half[0]
        text.set(position=heading * (radius + 2.2 * _BAND + depth), fontsize=_SIZE * scale)
        text.set_color(colour * 0.68)
        if not is_level:
            text.set_rotation(np.degrees(angle) + 180 * (heading[0] < 0))
        if (angle - topic.start) % (2 * np.pi) > topic.width:
            middle = _heading(topic.start + topic.width / 2) * (radius + _BAND)
            axes.plot(*np.array([middle, heading * (radius + 2 * _BAND)]).T, color=colour, lw=0.8)


def _heading(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])
