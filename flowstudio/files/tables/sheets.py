"""Which sheet of a workbook holds the table. The wrong one could be last month's payments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flowstudio.files.tables.grid import SAMPLE_ROWS, ChoiceError, Wanted, folded
from flowstudio.files.tables.header import count_wanted, is_labelled
from flowstudio.files.tables.workbook import Workbook
from flowstudio.files.unreadable import UnreadableFileError

_NOTES = re.compile(
    r"(?:cover|title)(?:sheet|page|note)?|notes?|readme|about|info(?:rmation)?|intro(?:duction)?"
    r"|instructions|contents|deckblatt|hinweise|anleitung"
)


class _Sample(NamedTuple):
    title: str
    columns: int  # how many of the wanted ones it has
    signs_of_notes: int  # its name is one, and its shape the other


def choose_sheet(book: Workbook, named: str | None, wanted: Wanted) -> str:
    """The first, unless it is notes or has none of the wanted columns."""
    if named:
        return _by_name(book, named)
    if len(book.visible) == 1:
        return book.visible[0]
    samples = _samples(book, wanted)
    if (first := next(samples, None)) is None:
        raise ChoiceError("The workbook is empty.", book.visible)
    if not first.signs_of_notes and (first.columns or not wanted):
        return first.title
    sheets = [first, *samples]
    likely = _with_most_columns(sheets) or _past_the_notes(sheets)
    if len(likely) > 1:
        titles = " or ".join(f"“{sheet.title}”" for sheet in likely[:10])
        raise ChoiceError(
            f"The table could be on the sheet {titles}. Choose one, or save it as a file of its own.",
            book.visible,
        )
    return likely[0].title


def _by_name(book: Workbook, named: str) -> str:
    for title in sorted(book.titles, key=lambda title: title != named):
        if title.strip().casefold() == named.strip().casefold():
            return title
    titles = ", ".join(f"“{title}”" for title in book.titles)
    raise ChoiceError(f"The workbook has no sheet “{named[:100]}”. It has {titles}.", book.visible)


def _with_most_columns(sheets: list[_Sample]) -> list[_Sample]:
    most = max(sheet.columns for sheet in sheets)
    if not most:
        return []
    best = [sheet for sheet in sheets if sheet.columns == most]
    # A list of one column has the shape of notes, and credit notes have their name.
    if sheets[0] in best and sheets[0].signs_of_notes < 2:
        return best[:1]
    # An earlier table may be the one that is meant, with a column misnamed.
    earlier = sheets[: sheets.index(best[0])]
    return [sheet for sheet in earlier if sheet.columns and not sheet.signs_of_notes] + best


def _past_the_notes(sheets: list[_Sample]) -> list[_Sample]:
    first, *others = sheets
    tables = [sheet for sheet in others if not sheet.signs_of_notes]
    if not first.signs_of_notes or not tables:
        return [first]
    return tables if first.signs_of_notes == 2 else [first, *tables]


def _samples(book: Workbook, wanted: Wanted) -> Iterator[_Sample]:
    for title in book.visible:
        try:
            rows = book.read(title)[0][:SAMPLE_ROWS]
        except UnreadableFileError as error:
            raise ChoiceError(f"Sheet “{title}”: {error}", book.visible) from None
        is_prose = all(len(row.cells) - row.cells.count(None) == 1 or is_labelled(row) for row in rows)
        if rows:
            found = max(count_wanted(row, wanted) for row in rows)
            yield _Sample(title, found, bool(_NOTES.fullmatch(folded(title))) + is_prose)
