"""What can be said about a person, by the API and the command line alike."""

import unicodedata
from typing import Annotated

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, Field, StringConstraints

from flowstudio.web.bodies import Body, Name
from flowstudio.web.limits import MAX_NAME_LENGTH
from flowstudio.workspaces.roles import Role

MAX_GROUPS = 500
MAX_PASSWORD_LENGTH = 1_000


def _printable(name: str) -> str:
    if any(character < " " for character in name) or "/" in name or not name.strip("."):
        raise ValueError("must not contain a slash or a line break, or be only dots")
    return name


def is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return text.isprintable()


def _email(address: str) -> str:
    if address and not is_email(address):
        raise ValueError("must be an email address, such as name@example.com")
    return address


def _one_line(name: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in name):
        raise ValueError("must be one line of text")
    return name


PersonName = Annotated[Name, AfterValidator(_printable)]
Email = Annotated[str, StringConstraints(strip_whitespace=True, max_length=254), AfterValidator(_email)]
FullName = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)
]
Password = Annotated[str, StringConstraints(min_length=1, max_length=MAX_PASSWORD_LENGTH)]
Roles = Annotated[list[Annotated[Role, Field(strict=False)]], Field(min_length=1)]
Groups = Annotated[list[Name], Field(max_length=MAX_GROUPS)]


class Profile(Body):
    name: PersonName
    full_name: FullName | None = None
    email: Email | None = None
    roles: Roles
    groups: Groups | None = None
    manager: Name | None = None


class NewPerson(Profile):
    password: Password | None = None


class PersonChange(Body):
    """What is left out stays as it is. A `fullName`, `email` or `manager` of null is removed."""

    full_name: FullName | None = None
    email: Email | None = None
    password: Password | None = None
    roles: Roles | None = None
    groups: Groups | None = None
    manager: Name | None = None
    active: bool | None = None
    reports_to: Name | None = None  # the new manager of everyone whom this person manages
