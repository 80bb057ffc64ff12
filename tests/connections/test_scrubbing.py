import base64
import html
import json
import logging
from decimal import Decimal
from urllib.parse import quote, quote_plus

import pytest

from flowstudio.connections.scrubbing import Scrubber
from flowstudio.monitoring.logs import TextFormatter

TOKEN = 'sk/Live+9"q&é<Z>x=7\\w'
SCRUB = Scrubber({"headers": {"Authorization": f"Bearer {TOKEN}"}})


def b64(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize("secret", [TOKEN, f"Bearer {TOKEN}"])
@pytest.mark.parametrize(
    "spell",
    [
        str,
        str.lower,
        html.escape,
        quote,
        quote_plus,
        lambda text: quote(quote(text, safe="")),
        lambda text: json.dumps(text)[1:-1],
        lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
        lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
        b64,
        lambda text: quote(b64(text), safe=""),
        lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
        lambda text: text.encode().hex(),
    ],
)
def test_a_secret_is_removed_however_it_is_spelt(secret, spell):
    echoed = f"saw {spell(secret)} here"
    assert SCRUB({echoed: [echoed]}) == {"saw [secret] here": ["saw [secret] here"]}


@pytest.mark.parametrize("before", ["", "a", "ab", "abc"])
def test_a_secret_inside_a_longer_base64_text_is_removed(before):
    left = SCRUB(b64(f"{before}{TOKEN} and more")).split("[secret]")
    assert len(left) == 2
    assert len(left[0]) <= 4


@pytest.mark.parametrize(
    ("secret", "part"),
    [
        (f"Basic {b64('ann:open sesame')}", "open sesame"),
        ("session=abcdef0123456789; theme=dark", "abcdef0123456789"),
        ("https://chat.example/hooks/T0/abcdef0123456789", "abcdef0123456789"),
        ("postgresql://ann:p%40ssword@db.example/books", "p@ssword"),
    ],
)
def test_the_secret_part_of_a_longer_value_is_removed_by_itself(secret, part):
    assert Scrubber([secret])(f"<{part}>") == "<[secret]>"


def test_honest_data_is_left_as_it_is():
    data = {"total": Decimal("250.10"), "note": "Bearer bonds, version 2", "paid": True, "to": None}
    assert Scrubber(["2", f"Bearer {TOKEN}"])(data) == data


def test_a_secret_of_digits_is_removed_where_it_comes_back_as_a_number():
    assert Scrubber(["48151623"])([48151623, 4815]) == ["[secret]", 4815]


def test_the_log_holds_no_secret_that_this_process_has_used():
    Scrubber(["tracebacks-quote-this"])
    error = ValueError("bad key tracebacks-quote-this")
    record = logging.makeLogRecord({"msg": "It broke.", "exc_info": (ValueError, error, None)})
    assert TextFormatter().format(record).endswith("bad key [secret]")


@pytest.mark.parametrize("secret", ["k3y5x", "Bearer k3y5x"])
@pytest.mark.parametrize("echo", ["{}", 'Refused: {{"key": "{}"}}', "/pay?key={}&a=1", "<key>{}</key>"])
def test_a_short_secret_is_removed_where_it_is_a_whole_text(secret, echo):
    assert Scrubber([secret])({"got": [echo.format("k3y5x")]}) == {"got": [echo.format("[secret]")]}


def test_a_short_secret_spoils_no_number_and_no_longer_text():
    honest = [1234, "Invoice 1234 of 12345", "amount=1234"]
    assert Scrubber(["1234"])([*honest, "1234"]) == [*honest, "[secret]"]
