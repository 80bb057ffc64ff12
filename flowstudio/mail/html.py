"""The HTML part of a mail. It holds nobody's own HTML, and loads nothing."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from flowstudio.installation.address import address

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = re.compile(r"\n|(^|\s)(\*\*|`)\S")  # a short value, such as a name, stays in its sentence
_BODY_STYLE = "font-family:system-ui,sans-serif;font-size:15px;line-height:1.5;max-width:44em"
_QUOTE_STYLE = "margin:1em 0;padding-inline-start:1em;border-inline-start:3px solid #ccc"


def html_of_message(text: str, markdown: Sequence[str] = ()) -> str:
    """The text stays text, except for the passages in `markdown`, which a model wrote."""
    passages = sorted(filter(_MARKUP.search, map(str.strip, markdown)), key=len, reverse=True)
    pattern = "(" + "|".join(map(re.escape, passages)) + ")"
    parts = re.split(pattern, text) if passages else [text]
    return _page("".join(_markdown().render(p) if n % 2 else _paragraphs(p) for n, p in enumerate(parts)))


def html_of_notification(body: str) -> str:
    """Users' words are the quoted lines. Only an address outside them, and of this server, is a link."""
    parts = []
    for is_quote, lines in groupby(body.splitlines(), lambda line: line.startswith(">")):
        if is_quote:
            quoted = _paragraphs("\n".join(line[2:] for line in lines))
            parts.append(f'<blockquote style="{_QUOTE_STYLE}">{quoted}</blockquote>')
        else:
            ours = re.escape(escape(address())) + r"/[^\s<]*"
            parts.append(re.sub(ours, r'<a href="\g<0>">\g<0></a>', _paragraphs("\n".join(lines))))
    return _page("".join(parts))


def _page(body: str) -> str:
    return f'<!doctype html>\n<html><body style="{_BODY_STYLE}">\n{body}</body></html>\n'


def _paragraphs(text: str) -> str:
    parts = ("<br>\n".join(escape(part).strip().splitlines()) for part in re.split(r"\n\s*\n", text))
    return "".join(f'<p dir="auto">{part}</p>\n' for part in parts if part)


@cache
def _markdown() -> "MarkdownIt":
    """Links and pictures stay as they were written, so that no words can hide where an address leads."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"breaks": True}).disable(["image", "link", "reference"])

    def open_table(*_: Any) -> str:
        return '<table border="1" cellpadding="6" style="border-collapse:collapse">\n'

    parser.add_render_rule("table_open", open_table)
    return parser
