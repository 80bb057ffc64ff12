"""The one JSON codec, for storage, the API and the socket. Numbers keep their digits."""

import json
import re
from decimal import Decimal, InvalidOperation

import msgspec

from flowstudio.language.limits import MAX_JSON_DEPTH, MAX_JSON_VALUES, MAX_NUMBER_DIGITS
from flowstudio.language.values import Json, Number, is_number

_encoder = msgspec.json.Encoder(decimal_format="number")
_decoder = msgspec.json.Decoder(float_hook=Decimal)
_unread_decoder = msgspec.json.Decoder(list[dict[str, msgspec.Raw]])

_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} levels deep."
_TOO_LONG = f"A number has more than {MAX_NUMBER_DIGITS} digits."
_LEAST_TOO_LONG: int = 10**MAX_NUMBER_DIGITS
# Outside quotes, each value but the outermost follows a comma or the bracket that opens its list or object.
_TOO_MANY = re.compile(
    rf'(?:(?:[^",\[{{]++|"(?:[^"\\]++|\\.)*+"|[\[{{]\s*+[\]}}])*+[,\[{{]){{{MAX_JSON_VALUES}}}+'
)


class UnreadableJsonError(ValueError):
    """Its message names the cause, for whoever sent the text."""


def dumps(value: object) -> str:
    return _encoder.encode(value).decode()


def loads(text: str | bytes) -> Json:
    """Reads what `dumps` wrote. Text from outside goes through `read`."""
    return _decoder.decode(text)


def loads_unread(text: str) -> list[dict[str, msgspec.Raw]]:
    """Objects whose values stay text, for `dumps` to pass on. Read, they can take 20 times the room."""
    return _unread_decoder.decode(text)


def read(data: str | bytes) -> Json:
    """Reads JSON from outside, in any Unicode encoding, within the limits on values, depth and digits."""
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode_text(data)
    if len(text) > MAX_JSON_VALUES and _TOO_MANY.match(text):
        raise UnreadableJsonError(f"The JSON has more than {MAX_JSON_VALUES:,} values.")
    try:
        value = loads(text)
    except RecursionError:
        raise UnreadableJsonError(_TOO_DEEP) from None
    except (InvalidOperation, msgspec.ValidationError):
        raise UnreadableJsonError(_TOO_LONG) from None
    except (msgspec.DecodeError, UnicodeEncodeError) as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        raise UnreadableJsonError(f"This is not valid JSON: {cause}.") from None
    _check_limits(value)
    return value


def decode_text(data: bytes) -> str:
    """The text of a JSON or JSON Lines file."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise UnreadableJsonError(f"The text is not UTF-8 (byte {error.start}). Save it as UTF-8.") from None


def is_too_long(number: Number) -> bool:
    if isinstance(number, int):
        return abs(number) >= _LEAST_TOO_LONG
    if abs(number.adjusted()) >= MAX_NUMBER_DIGITS:
        return True
    # Counting digits is slow, and a short spelling settles it.
    return len(str(number)) > MAX_NUMBER_DIGITS and len(number.as_tuple().digits) > MAX_NUMBER_DIGITS


def _check_limits(value: Json) -> None:
    level = [value]
    for depth in range(MAX_JSON_DEPTH + 1):
        below: list[Json] = []
        for item in level:
            if type(item) is dict:
                below.extend(item.values())
            elif type(item) is list:
                below.extend(item)
            elif is_number(item) and is_too_long(item):
                raise UnreadableJsonError(_TOO_LONG)
        if depth == MAX_JSON_DEPTH and any(type(item) in (dict, list) for item in level):
            raise UnreadableJsonError(_TOO_DEEP)
        if not below:
            return
        level = below
