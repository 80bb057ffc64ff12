import unicodedata

import pytest

from flowstudio.language.normal_forms import normalized


@pytest.mark.parametrize("form", ["NFC", "NFKC", "NFKD"])
def test_long_texts_come_out_as_python_gives_them(form):
    text = "Zoe\u0308 Müller, ＰＲ１ " * 100 + "請求書の支払い" * 100 + "cafe\u0301"
    assert normalized(form, text) == unicodedata.normalize(form, text)


def test_a_heap_of_accents_is_never_sorted_whole():
    pieces, text = [], "a" + "\u0301\u0316" * 100_000
    assert normalized("NFC", text, lambda _, piece: pieces.append(piece) or piece) == text
    assert max(map(len, pieces)) == 257
