"""Takes out of a flow or a test what looks like a secret that someone typed in, by its name or its shape."""

import re
from typing import NamedTuple

from flowstudio.flows.outline import step_label, steps_of
from flowstudio.language import codec
from flowstudio.language.templates import parse_template
from flowstudio.language.values import Json, JsonObject, is_number

# It stays in the secret's place, so that whoever imports the flow sees what to fill in.
LEFT_OUT = "LEFT-OUT-OF-EXPORT"

_SECRET = re.compile(
    r"(authorization|token|secret|password|passwd|passphrase|cookie|credentials?"
    r"|(api|access|secret|private|subscription)key)$"
)
# In a header or an address these are secrets too; elsewhere they are often plain data.
_SECRET_ON_THE_WIRE = re.compile(r"((?<!idempotency)key|auth|authentication|signature|^sig|pwd|jwt)$")
_ONLY_A_SCHEME = re.compile(r"\s*(bearer|basic|token|[\w-]{1,20}=)?[\s:;]*", re.IGNORECASE)
_SIGN_IN = re.compile(r"(?<=://)[^/?#\s]+(?=@)")
_PARAMETER = re.compile(r"(?<=[?&])([^=&#?]{1,100})=([^&#]+)")
# These are secrets under any name: keys with a well-known prefix, and the paths of incoming webhooks.
_SECRET_SHAPE = re.compile(
    r"(?<![\w-])(?:[sr]k_(?:live|test)_|sk-(?:ant|proj)-|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-"
    r"|shpat_|AIza|SG\.[\w-]{22}\.|eyJ[\w-]+\.eyJ)[\w.-]{20,}"
    r"|(?<=Bearer )[\w.~+/=-]{20,}"
    r"|(?:(?<=hooks\.slack\.com/)|(?<=hooks\.zapier\.com/)|(?<=\.webhook\.office\.com/)"
    r"|(?<=discord\.com/api/webhooks/))[\w/@-]{20,}"
    r"|(?<=api\.telegram\.org/bot)[\w:-]{20,}",
    re.ASCII,
)


class Redacted(NamedTuple):
    value: Json
    names: list[str]  # of what was taken out


def redact(value: Json) -> Redacted:
    names: list[str] = []
    return Redacted(_clean(value, "", names, on_the_wire=False), list(dict.fromkeys(names)))


def redact_flow(definition: JsonObject) -> tuple[JsonObject, list[tuple[str, str]]]:
    """A copy without secrets, and for each one where it stood and its name."""
    copy: JsonObject = codec.loads(codec.dumps(definition))
    found = []
    for step in steps_of(copy):
        if "input" in step:
            step["input"], names = redact(step["input"])
            found += [(f"the step “{step_label(step)}”", name) for name in names]
    for field in copy["input"] if isinstance(copy.get("input"), list) else ():
        if isinstance(field, dict) and "default" in field:
            name = str(field.get("name"))
            cleaned, names = redact({name: field["default"]})
            field["default"] = cleaned[name]
            found += [("the form", name) for name in names]
    return copy, found


def _clean(value: Json, name: str, found: list[str], *, on_the_wire: bool) -> Json:
    if isinstance(value, dict):
        inside = name in ("headers", "query")
        return {key: _clean(item, key, found, on_the_wire=inside) for key, item in value.items()}
    if isinstance(value, list):
        return [_clean(item, name, found, on_the_wire=on_the_wire) for item in value]
    if _is_secret(name, value, on_the_wire=on_the_wire):
        found.append(name)
        return LEFT_OUT
    if not isinstance(value, str):
        return value
    text, count = _SECRET_SHAPE.subn(LEFT_OUT, value)
    if count:
        found.append(name)
    return _clean_address(text, found) if name == "url" or text.startswith(("http://", "https://")) else text


def _clean_address(address: str, found: list[str]) -> str:
    def sign_in(match: re.Match[str]) -> str:
        return str(_clean(match[0], "password", found, on_the_wire=True))

    def parameter(match: re.Match[str]) -> str:
        return f"{match[1]}={_clean(match[2], match[1], found, on_the_wire=True)}"

    return _PARAMETER.sub(parameter, _SIGN_IN.sub(sign_in, address))


def _is_secret(name: str, value: Json, *, on_the_wire: bool) -> bool:
    letters = re.sub(r"[^a-z]", "", name.lower())
    if not (_SECRET.search(letters) or (on_the_wire and _SECRET_ON_THE_WIRE.search(letters))):
        return False
    if not isinstance(value, str):
        return is_number(value)
    # “Bearer {{$.token}}” holds no secret of its own.
    typed = (piece for piece in parse_template(value).pieces if isinstance(piece, str))
    return not all(_ONLY_A_SCHEME.fullmatch(piece) for piece in typed) or ("{{" not in value and bool(value))
