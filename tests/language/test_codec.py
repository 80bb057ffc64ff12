import pytest

from flowstudio.language import codec

TEXT = '{"z":250.10,"id":9007199254740993,"t":"Zoë\\u0000"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_digits_and_key_order_survive_in_any_unicode_encoding(encoding):
    assert codec.dumps(codec.read(TEXT.encode(encoding))) == TEXT


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (TEXT.encode("cp1252"), "not UTF-8"),
        (b"[NaN]", "not valid JSON"),
        (b'"\\ud800"', "not valid JSON"),
        (b"", "not valid JSON"),
        (b"[" * 101 + b"]" * 101, "nested"),
        (b"[" * 100 + b"{}" + b"]" * 100, "nested"),
        (b"[" * 100_000, "nested"),
        (b"1e999999999", "digits"),
        (b"1e99999999999999999999999", "digits"),
        (b"9" * 5000, "digits"),
        (b"-1" + b"0" * 400, "digits"),
        (b"1." + b"0" * 400, "digits"),
        (b"[" + b"0," * 2_999_999 + b"0]", "3,000,000 values"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, words):
    with pytest.raises(codec.UnreadableJsonError, match=words):
        codec.read(data)


@pytest.mark.parametrize(
    "text", ["[" * 100 + "]" * 100, "[" * 99 + '{"a":1}' + "]" * 99], ids=["empty", "filled"]
)
def test_the_deepest_json_that_is_allowed_is_read(text):
    assert codec.dumps(codec.read(text)) == text


def test_commas_and_brackets_in_text_are_not_counted_as_values():
    text = '\\",[{' * 1_100_000

    assert codec.read(codec.dumps([text, 10**400 - 1])) == [text, 10**400 - 1]
