"""When a search finds a text: it holds every word, whatever its case and accents, or an equal amount.

What `words_of` gives is stored with runs, cards and versions, and verification works the audit log's
index out again from it. So it leans on nothing that changes, and a change to it needs a migration.
"""

import re
from collections.abc import Iterable, Iterator
from unicodedata import ucd_3_2_0  # the one edition of Unicode that every Python has

from django.db.models import Q

from flowstudio.language.normal_forms import normalized
from flowstudio.language.templates import spell
from flowstudio.language.values import Json

Spellings = tuple[str, ...]  # of one word of a search; a text must hold any of them

_PLAIN = str.maketrans(
    dict.fromkeys(map(chr, range(0x300, 0x370)), "")  # accents, once they are apart from their letters
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "٫": ".", "٬": ","}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
    | dict.fromkeys("“”„", " ")
)
_MARKED = re.compile(r"(?<![0-9])[0-9]++(?:[.,'][0-9]++)++")
_SPACED = re.compile(r"(?<![0-9a-z.,'/-])[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))++(?:[.,][0-9]++)?")
_ONLY_NUMBER = re.compile(r"[^0-9]*+([1-9][0-9]{0,14})[^0-9]*+")  # so no IBAN, date or id
_DIGIT = re.compile("[0-9]")
_WHOLE = r"[0-9]+|[1-9][0-9]{0,2}(?:[MARKS][0-9]{2,3})*[MARKS][0-9]{3}"  # India groups by two
_NOTATIONS = [
    re.compile(f"({_WHOLE.replace('MARKS', groups)})(?:[{point}]([0-9]+))?")
    for point, groups in ((".", ",' "), (",", ".' "))
]

_SIGN = "[$¢-¥₠-⃀]"
_CODE = re.compile(r"(?<![^\W\d])[A-Z]{3}(?= ?[0-9])|(?:(?<=[0-9])|(?<=[0-9] ))[A-Z]{3}(?![^\W\d])")
_AMOUNT = re.compile(rf"[-−+(]?(?:[a-z]{{0,2}}{_SIGN})?-?([0-9](?:[0-9.,']*[0-9])?){_SIGN}?[-–.,;:?!)]*")


def words_of(text: str) -> list[str]:
    """Its words, and then each of its amounts in the one way that a search asks for: 12480.5."""
    text = fold_text(text)
    words = text.split()
    if not _DIGIT.search(text):
        return words
    numerals = _MARKED.findall(text) + _SPACED.findall(text)
    amounts = [amount for numeral in numerals for amount, _ in _readings(numeral)]
    return words + amounts + [found[1] for found in map(_ONLY_NUMBER.fullmatch, words) if found]


def texts_in(values: Json) -> Iterator[str]:
    """Of a list or an object, without its keys."""
    for item in values.values() if type(values) is dict else values:
        if type(item) in (dict, list):
            yield from texts_in(item)
        elif item is not None:
            yield spell(item)


def joined(words: Iterable[str]) -> str:
    """With a space on both sides of every word, by which a search tells 50 from 150."""
    return f" {' '.join(dict.fromkeys(words))} "


def searchable(*texts: str, most_bytes: int | None = None) -> str:
    text = joined(word for text in texts for word in words_of(text))
    return text.encode()[:most_bytes].decode(errors="ignore")


def sought_in(search: str) -> list[Spellings]:
    """Those first that are the quickest to rule a text out."""
    text = fold_text(search)
    spaced = list(_SPACED.finditer(text))
    currencies = _currencies_in(search)
    sought: list[Spellings] = []
    for found in re.finditer(r"\S+", text):
        word = found[0]
        if word in currencies or (re.fullmatch(_SIGN, word) and _DIGIT.search(text)):
            continue
        # "12 480,50" may be one amount or two words, so the amount will do for each of them.
        numerals = [
            group[0] for group in spaced if group.start() < found.end() and found.start() < group.end()
        ]
        bare = next((word.replace(code, "") for code in currencies if code in word), word)
        if (amount := _AMOUNT.fullmatch(bare)) and (not amount[1].isdigit() or re.search(_SIGN, word)):
            numerals.append(amount[1])
        # Without its decimals, it is the beginning of an amount.
        amounts = (
            f" {number} " if whole else f" {number}"
            for numeral in numerals
            for number, whole in _readings(numeral)
        )
        sought.append((word, *dict.fromkeys(amount for amount in amounts if word not in amount)))
    sought = sorted(dict.fromkeys(sought), key=lambda spellings: (len(spellings), -len(spellings[0])))
    plain = [word for word, *amounts in sought if not amounts]
    return [term for term in sought if not any(term[0] in longer and term[0] != longer for longer in plain)]


def holding(search: str, *columns: str) -> Q:
    """The columns hold what `searchable` gave."""
    return Q(
        *(
            Q(*((f"{column}__contains", text) for text in spellings for column in columns), _connector=Q.OR)
            for spellings in sought_in(search)
        )
    )


def fold_text(text: str) -> str:
    if not text.isascii():
        apart = normalized("NFKD", text, ucd_3_2_0.normalize).casefold()
        text = normalized("NFC", apart.translate(_PLAIN), ucd_3_2_0.normalize)
    # Quotes only part words, so that it does not matter which kind a keyboard types.
    return text.lower().replace('"', " ").replace("\0", " ")


def _readings(numeral: str) -> Iterator[tuple[str, bool]]:
    """Each number that it may mean (1.250 has two), and whether it was written with decimals."""
    for notation in _NOTATIONS:
        if found := notation.fullmatch(numeral):
            whole = re.sub("[^0-9]", "", found[1]).lstrip("0") or "0"
            yield f"{whole}.{found[2] or ''}".rstrip("0").rstrip("."), found[2] is not None


def _currencies_in(search: str) -> list[str]:
    """Codes beside a number, such as EUR. What is searched may have a sign instead, or the bare number."""
    if not (codes := _CODE.findall(search)):
        return []
    from babel.numbers import is_currency

    return [code.lower() for code in dict.fromkeys(codes) if is_currency(code)]
