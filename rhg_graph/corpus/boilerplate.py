"""What stands among prose and is none: addresses, handles, tags, cue times and licences."""

import html
from collections.abc import Iterable, Iterator

import regex

from rhg_graph.corpus.tokens import DOCUMENT_END

# Project Gutenberg's licence has about 19,000 characters.
LICENCE_REACH = 30_000
LICENCE_SIGN = "project gutenberg"

_LEAST_HELD, _MOST_HELD = 1 << 19, 1 << 26
# A carriage return ends a line that has been unwrapped, and a NUL a row or a string.
_LINE_START, _REST = r"(?<![^\r\n])", r"[^\r\n\0]*+"
_NEXT_LINES = r"(?:[\r\n][^\r\n\0]++)"

_TITLE = rf"{_LINE_START}[\ufeff* ]*+(?:the )?{LICENCE_SIGN}(?:'s| e-?book| e-?text)"
_START = rf"\*\*\* ?start of th\w+ {LICENCE_SIGN}(?:[^*]{{0,300}}\*\*\*|{_REST})"
_SMALL_PRINT = rf"\*end\*? ?the small print{_REST}"
_CREDIT = rf"\s*+(?:produced|e-?text prepared|transcribed) (?:by|from){_REST}{_NEXT_LINES}{{0,4}}"
_END = rf"{_LINE_START}[* ]*+end of (?:the |this )?{LICENCE_SIGN}"
_SOME = rf"(?s:.{{0,{LICENCE_REACH - 2_000}}}?)"
_LAST_WORDS = rf"hear\W+about\W+new\W+ebooks|(?={_TITLE}|{_START})|\Z"
_HEADER = rf"(?:{_TITLE}{_SOME})?(?:{_START}|{_SMALL_PRINT})(?:{_CREDIT})?"
# The footer ends with its row, unless it starts one: then each line or paragraph is a row.
_FOOTER = rf"{_END}(?:(?<=\0\n+.*){_SOME}(?:{_LAST_WORDS})|{_SOME}(?:(?=\0)|{_LAST_WORDS})|{_REST})"
_LICENCE = regex.compile(f"{_HEADER}|{_FOOTER}", regex.IGNORECASE)
_BOOK_MARK = regex.compile(f"{_START}|{_SMALL_PRINT}|{_END}", regex.IGNORECASE)

_TIME = r"(?:\d+:)?\d\d?:\d\d[,.]\d+"
_TIMES = rf"{_TIME} *--> *{_TIME}{_REST}"
_CUE_NAME = r"\ufeff?\d+[\s\0]+|(?<=\n\r|\n\n)[^\r\n\0]++[\r\n]"
_CUE = regex.compile(rf"{_LINE_START}(?:{_CUE_NAME})? *{_TIMES}|\{{\\[^{{}}\r\n]*\}}")
_WEBVTT_BLOCK = regex.compile(
    rf"(?:{_LINE_START}\ufeff?WEBVTT|(?<=\n\r|\n\n)(?:NOTE|STYLE|REGION|Kind|Language))\b{_REST}"
    rf"(?:(?![\r\n]{_TIMES}){_NEXT_LINES})*+"
)
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w{1,32};)")
# Chinese and Japanese put no space after an address.
_ADDRESS = r'[^\s<>"\u3000-\u9fff\uff00-\uffef]*+'
_ATTRIBUTE = r"""\s+[\w:-]+=(?:"[^"<>\n]*"|'[^'<>\n]*'|[^\s<>]+)"""
# Each with a string that it needs, which is much quicker to look for.
_NOISE = [
    (sign, regex.compile(pattern))
    for sign, pattern in [
        ("<", rf"</?[a-zA-Z][\w.-]*+(?:{_ATTRIBUTE})*+ */?>|<(?:v|lang)[. ][^<>\n]*>|<{_TIME}>"),
        (":/", rf"(?i)https?:/{_ADDRESS}"),
        ("www.", rf"\bwww\.{_ADDRESS}"),
        ("WWW.", rf"\bWWW\.{_ADDRESS}"),
        ("…", r"\bh(?:t|tt|ttps?:?)?…"),
        ("/", rf"(?<![\w.-])(?:[\w-]++\.)+(?:com?|org|net|edu|gov|io|ly|be|gl|me)/{_ADDRESS}"),
        ("@", r"(?a)(?:\b(?:RT|MT|via):? ?@|(?<![\w.+-])[\w.+-]++@(?=[\w-]+\.\w)|\B@)[\w.@-]*\w"),
    ]
]


def only_prose(blocks: Iterable[str]) -> Iterator[str]:
    """The text without its boilerplate.

    >>> "".join(only_prose(["RT @cow: hay &amp; oats https://t.co/x1"])).split()
    [':', 'hay', '&', 'oats']
    """
    held = ""
    for block in blocks:
        held += block
        if len(held) >= _LEAST_HELD:
            cut = held.rfind("\n\n") + 1 or held.rfind("\n") + 1 or held.rfind(" ") + 1 or len(held)
            is_in_licence = LICENCE_SIGN in held[max(0, cut - LICENCE_REACH) : cut].lower()
            if not is_in_licence or len(held) > _MOST_HELD:
                yield _cleaned(held[:cut])
                held = held[cut:]
    yield _cleaned(held)


def has_cues(text: str) -> bool:
    return "-->" in text and bool(regex.search(_TIMES, text))


def _cleaned(text: str) -> str:
    # A catalogue has many titles, after each of which a header's end would be sought.
    if ("Gutenberg" in text or "GUTENBERG" in text) and _BOOK_MARK.search(text):
        text = _LICENCE.sub(lambda x: f" {DOCUMENT_END * (DOCUMENT_END in x[0])}\n\n", text)
    if has_cues(text):
        text = _CUE.sub("", _WEBVTT_BLOCK.sub("", text) if "WEBVTT" in text else text)
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    for sign, pattern in _NOISE:
        if sign in text:
            text = "\n".join(pattern.sub(" ", x) if sign in x else x for x in text.split("\n"))
    return text
