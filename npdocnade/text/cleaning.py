"""Take out of a text what is not prose, and repair the words that typesetting has broken.

Every step takes linear time, and a quick test skips it for a text that cannot need it.
"""

import html
import re
import unicodedata
from collections import Counter
from html.entities import html5

from .scripts import UNSPACED

# html.parser would read "a<b and c>d" as a tag, and takes quadratic time on unclosed ones.
_TAG = re.compile(r"""<(/?)([a-z][\w:-]*+)((?:[\s/](?:[^<>"']|"[^"]*+"|'[^']*+')*+)?)>""", re.I)
_CLOSING_TAG = re.compile(r"</([a-z][\w:-]*+)\s*>", re.I)
_NO_BARE_ATTRIBUTE = re.compile(r"\s*$|\s+[\w-]+=")
_HIDDEN = re.compile(
    r"<(?:!--.*?(?:-->|(?P<comment>\Z))|(?:!doctype|\?xml)[^<>]*+>|!\[cdata\["
    r"|(?P<name>script|style)\b[^<>]*+>.*?(?:</(?P=name)\s*>|(?P<element>\Z)))",
    re.I | re.S,
)
_INLINE = "a b i u s em strong span font mark small big wbr"  # these may stand inside a word
_BLOCKS = (
    "html head body meta link base title p br hr div img input h1 h2 h3 h4 h5 h6 ul ol li dl dt dd "
    "table tbody tr td th pre code blockquote center iframe"
)
_INLINE_ELEMENTS = frozenset(_INLINE.split()) - {"a", "span"}  # these separate the words of menus
_ELEMENTS = frozenset(f"{_INLINE} {_BLOCKS}".split())
# Only whole entities are decoded: html.unescape would find "&reg" in "rules&regulations".
_ENTITY = re.compile(r"&(?:amp;)*+(?:(?:[a-z]\w{1,31}|#\d{1,7}|#x[\da-f]{1,6});)?", re.I)

_REST_OF_LINK = f'[^\\s<>"{UNSPACED}\u3000-\u303f\uff00-\uffef]*+'
_LINK_HINT = re.compile(r"[.:](?://|[A-Za-z]{2})")
_LINK = re.compile(rf"(?:(?:https?|s?ftp|file)://|mailto:){_REST_OF_LINK}", re.I)
_GENERIC = "com|org|net|edu|gov|mil"
_LABEL = r"(?:[a-z0-9-]{1,63}+\.)"  # bounded repeats keep a long run of dots and letters linear
_LINK_WITHOUT_SCHEME = re.compile(
    rf"(?<![a-z0-9])(?={_LABEL})(?:www\.{_REST_OF_LINK}"
    rf"|{_LABEL}{{1,8}}(?!js/)(?-i:{_GENERIC}|info|app|dev|xyz|[a-z]{{2}})"
    rf"(?::\d{{2,5}})?(?:/|\?\w++=){_REST_OF_LINK}"
    rf"|{_LABEL}{{2,8}}(?:{_GENERIC}|(?<=\.(?:co|ac)\.)[a-z]{{2}})\b)",
    re.I,
)
_HOST_ENDING = re.compile(r"\.(?<=\w\.)(?:com|COM|org|edu|gov|net|co|io|uk|de|at|ch|fr|nl|ru|cn)\b")
_ADDRESS_CHARACTER = f"(?:[^\\W{UNSPACED}]|[.+%-])"
_ADDRESS = re.compile(
    rf"(?<!{_ADDRESS_CHARACTER}){_ADDRESS_CHARACTER}++"
    r"@[a-z0-9-]++(?:\.[a-z0-9-]++)++(?<![.\d]\d)",
    re.I,
)
_HANDLE = re.compile(
    rf"(?<![^\W{UNSPACED}])@(?:[^\W{UNSPACED}]++(?:[.@-]\w++)*+|[\w-]{{1,15}}+(?=:|$))"
)
# Each kind's name, a character that it always has, and its pattern. A kind may contain later ones.
_LINK_KINDS = (
    ("link", ":", _LINK),
    ("e-mail address", "@", _ADDRESS),
    ("link", ".", _LINK_WITHOUT_SCHEME),
    ("@handle", "@", _HANDLE),
)

_OPTIONAL_MARKS = re.compile(
    "\u00ad(?:\r?\n)?"  # a soft hyphen
    "|[\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"  # invisible
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06dc]"  # Arabic vowels, tatweel
)
_STRESS = re.compile("[\u0300\u0301](?<=[\u0400-\u04ff].)")  # over a Cyrillic vowel
_APOSTROPHE = re.compile("[’‘ʼ´′]")
# NFKC would turn these into letters and digits of the word before: "Echo™", "a claim¹".
_SIGNS = re.compile(r"[™℠℡№ªº¼-¾]|[¹²³⁰⁴-⁹](?<=[^\W\d]{3}.)[¹²³⁰⁴-⁹]*")
_LINE_END_HYPHEN = re.compile(r"[-‐](?<=([^\W\d_]{2}).)[ \t]?\r?\n[ \t]*+(?=([^\W\d_]{2}))")


def without_markup(text: str, removed: Counter[str] | None = None) -> str:
    """`text` with no HTML tags, scripts or entities. `removed` counts them, by kind."""
    if "<" not in text and "&" not in text:
        return text
    removed = Counter() if removed is None else removed
    text = _without_tags(text, removed)
    if "&" not in text or ";" not in text:
        return text

    def character(entity: re.Match[str]) -> str:
        written = re.sub("^&(amp;)+(?=.)", "&", entity[0])  # feeds often escape twice
        is_known = "#" in written or written[1:] in html5
        meant = html.unescape(written) if is_known else written
        if meant != entity[0]:
            removed["HTML entity"] += 1
        return meant

    unescaped = _ENTITY.sub(character, text)
    return _without_tags(unescaped, removed) if "&lt;" in text else unescaped


def _without_tags(text: str, removed: Counter[str]) -> str:
    if "<" not in text:
        return text

    def hide(part: re.Match[str]) -> str:
        if part["comment"] is not None or part["element"] is not None:
            return part[0]  # it is never closed, so the text only mentions it
        removed["script or style sheet" if part["name"] else "HTML tag"] += 1
        return " "

    text = _HIDDEN.sub(hide, text)
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def drop(tag: re.Match[str]) -> str:
        name, attributes = tag[2].lower(), tag[3]
        is_element = tag[2] in _ELEMENTS or name in ("br", "p")  # "<DD>" may be a stock's symbol
        is_known = is_element and _NO_BARE_ATTRIBUTE.match(attributes)
        if not (is_known or name in closed or '="' in attributes or attributes.strip() == "/"):
            return tag[0]  # such as "List<String>"
        removed["HTML tag"] += 1
        return "" if name in _INLINE_ELEMENTS else " "

    return _TAG.sub(drop, text)


def without_links(text: str, removed: Counter[str] | None = None) -> str:
    """`text` with no links, e-mail addresses or @handles. "Amazon.com" leaves its name."""
    if "@" not in text and not _LINK_HINT.search(text):
        return text
    tally = Counter() if removed is None else removed

    def stripped(chunk: str) -> str:
        for kind, sign, pattern in _LINK_KINDS:
            if sign in chunk:
                chunk, count = pattern.subn(" ", chunk)
                tally[kind] += count
        return _HOST_ENDING.sub(" ", chunk)

    # The patterns are slow to fail, so they see only the few chunks that may hold a link.
    chunks = [stripped(x) if "." in x[:-1] or "@" in x or "//" in x else x for x in text.split()]
    return " ".join(chunks)


def mended(text: str) -> str:
    """`text` with each word in one piece, and in plain characters with no optional marks."""
    if not text.isascii():
        text = _SIGNS.sub(" ", _APOSTROPHE.sub("'", text))
        text = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKC", text))
        text = _STRESS.sub("", text)
    return rejoined(text)


def rejoined(text: str) -> str:
    """`text` with the words joined again that were hyphenated at the end of a line."""
    return _LINE_END_HYPHEN.sub(_hyphen_or_nothing, text) if "\n" in text else text


def _hyphen_or_nothing(hyphen: re.Match[str]) -> str:
    # A capital after the break starts a word of its own, as in "Anglo-Saxon".
    return "" if hyphen[2].islower() or (hyphen[1] + hyphen[2]).isupper() else "-"


def cleaned(text: str, removed: Counter[str] | None = None) -> str:
    """The prose of `text`. `removed` counts what was taken out, by kind."""
    return without_links(mended(without_markup(text, removed)), removed)


def describe_removed(removed: Counter[str]) -> str:
    """Such as "3 links, 1 @handle"; empty if nothing was removed."""
    plurals = {
        "e-mail address": "e-mail addresses",
        "HTML entity": "HTML entities",
        "script or style sheet": "scripts or style sheets",
    }
    return ", ".join(
        f"{count:,} {kind if count == 1 else plurals.get(kind, kind + 's')}"
        for kind, count in (+removed).most_common()
    )
