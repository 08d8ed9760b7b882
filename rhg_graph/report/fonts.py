"""Fonts for users' words, which may be in any script."""

from collections.abc import Iterable

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from rhg_graph.errors import warn

_BUNDLED = "DejaVu Sans"


def families_for(texts: Iterable[str], *, embedded: bool) -> list[str]:
    """The bundled font, then installed ones that add characters of `texts`.

    A picture with its letters `embedded` cannot borrow the viewer's fonts, so gaps are reported.
    """
    missing = set(map(ord, "".join(texts)))
    regular = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort")
    }
    families = []
    for name in [_BUNDLED, *sorted(regular, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        if found := missing & FT2Font(regular[name]).get_charmap().keys():
            families.append(name)
            missing -= found
    if missing and embedded:
        warn(
            f"No font known to matplotlib has {chr(min(missing))!r}, so some letters are drawn as "
            "boxes. Write .svg or .html, which use the viewer's fonts."
        )
    return [*families, "sans-serif"]


def one_line(text: str, length: int) -> str:
    r"""At most `length` characters, and none that would break a line or an SVG file.

    >>> one_line("a\nb", 9), one_line("abcdef", 4)
    ('a�b', 'abc…')
    """
    short = text if len(text) <= length else text[: length - 1] + "…"
    return "".join("�" if c < " " or c in "\ufffe\uffff" else c for c in short)
