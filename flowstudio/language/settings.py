"""What the models say of each setting: its shape, its default and the noun by which messages call it.

The editor's tables are generated from this, so a setting is described in its model and nowhere else.
"""

from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from flowstudio.language.agents import Agent, Team
from flowstudio.language.definition import Holds
from flowstudio.language.flow import Flow
from flowstudio.language.steps import STEP_MODELS
from flowstudio.language.values import Json

_SCALARS = {str: "text", bool: "flag", int: "number", Decimal: "number"}


class Shape(NamedTuple):
    kind: str  # a scalar, a mark of `Holds`, "json", "template-json", "list", "either", "among" or "model"
    parts: tuple["Shape", ...] = ()  # a list's item, or the alternatives
    options: tuple[str, ...] = ()
    model: type[BaseModel] | None = None

    def leaves(self) -> list["Shape"]:
        return [leaf for part in self.parts for leaf in part.leaves()] or [self]


class Setting(NamedTuple):
    shape: Shape
    default: Json
    noun: str | None


@cache
def settings_of(model: type[BaseModel]) -> dict[str, Setting]:
    """By their keys in JSON."""
    return {
        field.alias or name: Setting(
            _shape(field.rebuild_annotation()),
            None if field.is_required() or field.default_factory else field.default,
            field.title,
        )
        for name, field in model.model_fields.items()
    }


def _shape(annotation: Any, mark: Holds | None = None) -> Shape:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0], next((part for part in arguments if isinstance(part, Holds)), mark))
    if origin in (Union, UnionType):
        forms = tuple(dict.fromkeys(_shape(form, mark) for form in arguments if form is not NoneType))
        return forms[0] if len(forms) == 1 else Shape("either", forms)
    if origin is Literal:
        return Shape("among", options=arguments)
    if origin is list:
        return Shape("list", (_shape(arguments[0], mark),))
    if annotation in _SCALARS:
        return Shape(mark.value if mark else _SCALARS[annotation])
    if origin is None and annotation is not Any:
        return Shape("model", model=annotation)
    return Shape("template-json" if mark else "json")


def models_in(*roots: type[BaseModel]) -> list[type[BaseModel]]:
    """These models, and every model that they hold."""
    models = list(roots)
    for model in models:
        for setting in settings_of(model).values():
            models += [
                leaf.model for leaf in setting.shape.leaves() if leaf.model and leaf.model not in models
            ]
    return models


@cache
def _by_key() -> dict[str, list[Setting]]:
    found: dict[str, list[Setting]] = {}
    for model in models_in(Flow, Agent, Team):
        for key, setting in settings_of(model).items():
            found.setdefault(key, []).append(setting)
    return found


def key_words(key: str) -> str:
    """A key without a title, such as `question`, is a plain word already."""
    return next((setting.noun for setting in _by_key().get(key, ()) if setting.noun), key)


def held_by(key: str) -> set[str]:
    """The kinds of shape, and the names of the models, that a setting of this key can hold."""
    leaves = (leaf for setting in _by_key().get(key, ()) for leaf in setting.shape.leaves())
    return {leaf.model.__name__ if leaf.model else leaf.kind for leaf in leaves}


def default_of(kind: str | None, key: str) -> Json:
    """What a setting means when it is left out. `kind` tells apart the steps that share a key."""
    own = settings_of(STEP_MODELS[kind]).get(key) if kind in STEP_MODELS else None
    defaults = (setting.default for setting in ([own] if own else _by_key().get(key, ())))
    # A step with no `onFailure` fails, and a card with no `quorum` takes one answer.
    return next(
        (default for default in defaults if default is not None), {"action": "fail", "quorum": 1}.get(key)
    )
