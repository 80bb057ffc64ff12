from decimal import Decimal

import pytest

from flowstudio.language.coercion import convert, convert_value
from flowstudio.language.faults import FaultsError
from flowstudio.language.fields import NamedField


def field(type, name="x", **more):
    return NamedField.model_validate({"name": name, "type": type, **more})


@pytest.mark.parametrize(
    ("text", "locale", "number"),
    [
        ("1200.50", None, "1200.50"),
        (" 1,200.50 ", None, "1200.50"),
        ("1.200,50", None, "1200.50"),
        ("1\u202f200,5", None, "1200.5"),
        ("1'200.5", None, "1200.5"),
        ("1,200,000", None, "1200000"),
        ("1,20,000", None, "120000"),
        ("0.125", None, "0.125"),
        ("1234,567", None, "1234.567"),
        (".5", None, "0.5"),
        ("\u22125", None, "-5"),
        ("9007199254740993", None, "9007199254740993"),
        ("-€1,200.50", None, "-1200.50"),
        ("12 eur", None, "12"),
        ("1,200", "en-US", "1200"),
        ("1,200", "de-DE", "1.200"),
        ("1.200", "de", "1200"),
        ("1.200", "en-GB", "1.200"),
    ],
)
def test_a_number_is_read_as_people_type_it(text, locale, number):
    read = convert_value(field("number", currency="EUR", min=-9999, places=3), text, locale=locale)
    assert (str(read), type(read)) == (number, Decimal if "." in number else int)


@pytest.mark.parametrize(
    "value",
    ["1,200", "1.200", "1,2,3", "12 34", "$5", "1e5", "NaN", "--1", "1_000", "9" * 500, ".", True, [1]],
)
def test_what_is_no_number_or_could_be_two_is_refused(value):
    with pytest.raises(FaultsError, match="“Amount”"):
        convert_value(field("number", label="Amount", currency="EUR"), value, locale="xx-XX")


def test_an_amount_in_another_currency_is_told_which_is_wanted():
    with pytest.raises(FaultsError, match="“Amount” must be a number, in EUR"):
        convert_value(field("number", label="Amount", currency="EUR"), "$1200.5")


@pytest.mark.parametrize(
    ("text", "locale", "date"),
    [
        ("2026-04-03", None, "2026-04-03"),
        ("2026-04-03 10:30+02:00", None, "2026-04-03T10:30+02:00"),
        ("2026/4/3", None, "2026-04-03"),
        ("13/04/2026", "en-US", "2026-04-13"),
        ("04/13/2026", None, "2026-04-13"),
        ("03.04.2026", None, "2026-04-03"),
        ("03/04/2026", "en-US", "2026-03-04"),
        ("03/04/2026", "en-GB", "2026-04-03"),
        ("April 3rd, 2026", None, "2026-04-03"),
        ("3-Apr-2026", None, "2026-04-03"),
        ("3. März 2026", "de", "2026-03-03"),
    ],
)
def test_a_date_becomes_iso_text(text, locale, date):
    assert convert_value(field("date"), text, locale=locale) == date


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("03/04/2026", "two dates"),
        ("2026-02-30", "calendar"),
        ("3/4/26", "must be a date"),
        (20260403, "a date"),
    ],
)
def test_an_unclear_date_is_refused_with_its_cause(value, words):
    with pytest.raises(FaultsError, match=words):
        convert_value(field("date"), value)


@pytest.mark.parametrize("locale", ["sv-SE", "en-CA"])
def test_a_locale_that_writes_the_year_first_does_not_say_which_is_the_month(locale):
    with pytest.raises(FaultsError, match="two dates"):
        convert_value(field("date"), "03/04/2026", locale=locale)


def test_defaults_fill_in_and_what_is_blank_or_undeclared_is_left_out():
    fields = [
        field("boolean", "rush", default=False),
        field("number", "tip", required=False),
        field("text", "code"),
        field("list", "tags", items={"type": "choice", "options": ["travel"]}),
    ]
    given = {"tip": " ", "code": " 007 ", "tags": ["TRAVEL"], "approved": True}
    assert convert(fields, given) == {"rush": False, "code": " 007 ", "tags": ["travel"]}


def test_every_fault_is_named_at_once_with_its_place():
    line = {"type": "object", "fields": [{"name": "price", "type": "number"}]}
    with pytest.raises(FaultsError) as refused:
        convert(
            [field("text", "a/b"), field("list", "lines", items=line)],
            {"lines": [{"price": 1}, {"price": "x"}]},
        )
    assert [fault.at for fault in refused.value.faults] == ["/a~1b", "/lines/1/price"]
    assert "“Lines, item 2: Price” must be a number" in str(refused.value)
