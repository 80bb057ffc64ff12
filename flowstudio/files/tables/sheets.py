"""Which sheet of a workbook holds the table. The wrong one could be last month's payments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from flowstudio.files.tables.grid import Row, folded
from flowstudio.files.tables.workbook import Workbook
from flowstudio.files.unreadable import UnreadableFileError
from flowstudio.language.templates import spell

# For each column, the names that it may have.
Wanted: TypeAlias = Sequence[Iterable[str]]

_NOTES = re.compile(
    r"(?:cover|title)(?:sheet|page|note)?|notes?|readme|about|info(?:rmation)?|intro(?:duction)?"
    r"|instructions|contents|deckblatt|hinweise|anleitung"
)


class SheetError(UnreadableFileError):
    """Another of the `sheets` may do."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


class _Glimpse(NamedTuple):
    title: str
    columns: int  # how many of the wanted ones it has
    signs_of_notes: int  # its name is one, and its shape the other


def choose_sheet(book: Workbook, named: str | None, wanted: Wanted) -> str | None:
    """The first, unless it is notes or has none of the wanted columns. None if all are empty."""
    if named:
        return _by_name(book, named)
    if len(book.visible) == 1:
        return book.visible[0]
    glimpses = _glimpses(book, wanted)
    if (first := next(glimpses, None)) is None:
        return None
    if not first.signs_of_notes and (first.columns or not wanted):
        return first.title
    sheets = [first, *glimpses]
    likely = _with_most_columns(sheets) or _past_the_notes(sheets)
    if len(likely) > 1:
        titles = " or ".join(f"“{one.title}”" for one in likely[:10])
        raise SheetError(
            f"The table could be on the sheet {titles}. Choose one, or save it as a file of its own.",
            book.visible,
        )
    return likely[0].title


def _by_name(book: Workbook, named: str) -> str:
    for title in sorted(book.titles, key=lambda title: title != named):
        if title.strip().casefold() == named.strip().casefold():
            return title
    titles = ", ".join(f"“{title}”" for title in book.titles)
    raise SheetError(f"The workbook has no sheet “{named[:100]}”. It has {titles}.", book.visible)


def _with_most_columns(sheets: list[_Glimpse]) -> list[_Glimpse]:
    most = max(one.columns for one in sheets)
    if not most:
        return []
    best = [one for one in sheets if one.columns == most]
    # A list of one column has the shape of notes, and credit notes have their name.
    if sheets[0] in best and sheets[0].signs_of_notes < 2:
        return best[:1]
    # An earlier table may be the one that is meant, with a column misnamed.
    earlier = sheets[: sheets.index(best[0])]
    return [one for one in earlier if one.columns and not one.signs_of_notes] + best


def _past_the_notes(sheets: list[_Glimpse]) -> list[_Glimpse]:
    first, *others = sheets
    tables = [one for one in others if not one.signs_of_notes]
    if not first.signs_of_notes or not tables:
        return [first]
    return tables if first.signs_of_notes == 2 else [first, *tables]


def _glimpses(book: Workbook, wanted: Wanted) -> Iterator[_Glimpse]:
    columns = [set(map(folded, names)) for names in wanted]
    for title in book.visible:
        if rows := book.top_of(title):
            lines = ({folded(spell(cell)) for cell in row.cells} for row in rows)
            found = max(sum(not line.isdisjoint(names) for names in columns) for line in lines)
            yield _Glimpse(title, found, bool(_NOTES.fullmatch(folded(title))) + all(map(_is_prose, rows)))


def _is_prose(row: Row) -> bool:
    """A line of text, or a label and its value."""
    cells = [cell for cell in row.cells if cell is not None]
    return len(cells) == 1 or (len(cells) == 2 and spell(cells[0]).endswith(":"))
