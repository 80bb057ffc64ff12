import pytest

from flowstudio.text.decoding import DecodingError, decode
from flowstudio.tools.network import replies


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name,Amount\nNováček,5\n", "cp1250"),
        ("Name,Amount\nПривет,5\n", "cp1251"),
        ("Name;Betrag\nStraße;5 €\n", "cp1252"),
        ("Name,Amount\nAnn,£85.00\n", "cp1252"),
        ("name,amount\nMüller,5\nJosé,3\n", "mac-roman"),
        ("a,b\n山田太郎,1\n", "cp932"),
        ("a,b\nZoë,1\n", "utf-16-le"),
        ("a,b\n" + "x,1\n" * 100_000 + "Zoë,2\n", "utf-8"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?><a>Šťastný</a>', "iso8859-2"),
    ],
    ids=lambda value: value[:12],
)
def test_files_and_replies_are_read_in_their_own_encoding(text, encoding):
    assert decode(text.encode(encoding)).text == replies.decode(text.encode(encoding), None) == text


def test_a_named_encoding_is_used_unless_a_byte_order_mark_says_otherwise():
    assert decode("Hélène".encode("cp1252"), "ISO-8859-1") == ("Hélène", "cp1252")
    assert decode("Müller".encode("cp850"), "cp850").text == "Müller"
    assert decode("Zoë".encode("utf-8-sig"), "cp1252").text == "Zoë"


@pytest.mark.parametrize(
    ("data", "encoding", "words"),
    [
        (b"Zo\xeb,1", "utf-8", "not UTF-8"),
        (b"a", "punycode", "not an encoding"),
        (b"\0\1\2", None, "not text"),
    ],
)
def test_bytes_that_are_not_what_they_are_said_to_be_are_refused(data, encoding, words):
    with pytest.raises(DecodingError, match=words):
        decode(data, encoding)
