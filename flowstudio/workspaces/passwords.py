from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from flowstudio.language.faults import fault
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def hash_new_password(password: str | None, name: str, email: str | None) -> str:
    """Refuses a weak one. Hashing is slow on purpose, so call this before taking any lock."""
    try:
        if password:
            validate_password(password, User(name=name, email=email or ""))
    except ValidationError as error:
        faults = [fault("bad-input", "/password", message) for message in error.messages]
        raise Problem(422, " ".join(error.messages), faults=faults) from None
    return make_password(password)
