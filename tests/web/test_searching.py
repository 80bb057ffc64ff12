import pytest

from flowstudio.text.search import searchable, sought_in

EQUAL = ["12480.5", "12480.50", "12,480.50", "12.480,50", "12480,5", "12 480,50", "12\u202f480,50"]
EQUAL += ["12'480.50", "€12,480.50", "12.480,50 €", "12.480,50€", "EUR 12480.50", "12480,50EUR"]
EQUAL += ["CA$12,480.50", "１２４８０.５"]


def finds(search, text):
    return all(any(one in searchable(text) for one in spellings) for spellings in sought_in(search))


def test_an_amount_is_found_however_either_side_writes_it():
    assert [(one, other) for one in EQUAL for other in EQUAL if not finds(one, f"Pay {other}?")] == []


@pytest.mark.parametrize(
    ("search", "text"),
    [
        ("9900.00", "9900"),
        ("9900.00", "Pay 9900?"),
        ("9900", "€9,900.00"),
        ("9.900", "€9,900.00"),
        ("9.900,-", "9900"),
        ("9'900.–", "9900"),
        ("€9900", "9900"),
        ("12480", "€12,480.50"),
        ("12.480", "12480.5"),
        ("1,250", "1.25"),
        ("1234567.00", "₹12,34,567"),
        ("0,50", "0.5"),
        ("-50,00", "-50"),
        ("12480", "山田に12,480円、手数料500円"),
        ("12480.50", "١٢٬٤٨٠٫٥"),
        ("114 830.00", "invoice 114 of 830"),
        ("14.03", "14.03.2026"),
        ("Muller sohne", "Müller & Söhne"),
        ("MÜLLER", "Mu\u0308ller"),
        ("müller", "Muller"),
        ("lodz soren", "Łódź, Søren"),
        ("istanbul", "İSTANBUL"),
        ("παπαδοπουλος", "ΠΑΠΑΔΌΠΟΥΛΟΣ"),
    ],
)
def test_what_is_found(search, text):
    assert finds(search, text)


@pytest.mark.parametrize(
    ("search", "text"),
    [
        ("9900.00", "19900 99001 9900.5"),
        ("12.480,50", "12480.55 12480.05 1248050"),
        ("100.00", "1 10 1000"),
        ("€830", "1830"),
        ("inv-471", "471"),
        ("100%", "1000"),
        ("IBM 50.00", "Acme 50"),
        ("2026.00", "2026-03-14"),
        ("€", "$5"),
        ("カ", "ガ"),
    ],
)
def test_what_is_not_found(search, text):
    assert not finds(search, text)


def test_the_stored_words_stay_as_they_were_released():
    stored = searchable("“Müller’s” Straße: €12,480.50, 1.250 or 3 000?", "INV-4711 2026-03-14")

    assert stored == (
        " muller's strasse: €12,480.50, 1.250 or 3 000? 12480.5 1.25 1250 3000 inv-4711 2026-03-14 4711 "
    )
