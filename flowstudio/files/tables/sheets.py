"""Which sheet of a workbook holds the table. The wrong one could be last month's payments."""

import re

from flowstudio.files.errors import UnreadableFileError
from flowstudio.files.tables.grid import SAMPLE_ROWS, Wanted, folded
from flowstudio.files.tables.header import count_wanted, is_labelled
from flowstudio.files.tables.workbook import Workbook

_NOTES = re.compile(
    r"(?:cover|title)(?:sheet|page|note)?|notes?|readme|about|info(?:rmation)?|intro(?:duction)?"
    r"|instructions|contents|deckblatt|hinweise|anleitung"
)


def choose_sheet(book: Workbook, named: str | None, wanted: Wanted) -> str:
    """The first, unless it looks like notes or has none of the wanted columns. Then only one may be left."""
    if named:
        alike = (title for title in book.titles if title.strip().casefold() == named.strip().casefold())
        if title := named if named in book.titles else next(alike, None):
            return title
        raise UnreadableFileError(
            f"The workbook has no sheet “{named[:100]}”. It has {_listed(book.titles)}."
        )
    found, signs = dict[str, int](), dict[str, int]()  # of notes: the name is one, and the shape the other
    for title in book.visible:
        if rows := book.read(title)[0][:SAMPLE_ROWS]:
            found[title] = max(count_wanted(row, wanted) for row in rows)
            is_prose = all(row.filled == 1 or is_labelled(row) for row in rows)
            signs[title] = is_prose + bool(_NOTES.fullmatch(folded(title)))
            if len(found) == 1 and not signs[title] and (found[title] or not wanted):
                return title
    if not found:
        raise UnreadableFileError("The workbook is empty.")
    # A table with fewer of the columns may be the one that is meant, with a column misnamed.
    likely = [title for title, n in found.items() if n and (n == max(found.values()) or not signs[title])]
    first, *others = [title for title in found if signs[title] < 2] or list(found)
    likely = likely or [first, *(title for title in others if not wanted and not signs[title])]
    if len(likely) > 1:
        raise UnreadableFileError(f"The table could be on the sheet {_listed(likely, ' or ')}. Choose one.")
    return likely[0]


def _listed(titles: list[str], joint: str = ", ") -> str:
    return joint.join(f"“{title}”" for title in titles[:30])
