"""What programs rely on besides the API and the language: commands, settings, tools and Python names.

Each is described as a JSON Schema, so that `breaking.py` can compare them all.
"""

import argparse
import inspect
from importlib import import_module

from flowstudio.project import cli
from flowstudio.tools.registry import signatures
from tests.support.settings_in_code import settings_in_code

PUBLIC_MODULES = ("flowstudio.language", "flowstudio.engine", "flowstudio.tools.plugin")


def describe():
    tools = {f"the tool {name}": tool for name, tool in signatures().items()}
    inputs = dict(_commands("flowstudio", cli.parser_for(cli.COMMANDS)))
    inputs |= {f"the setting {name}": {} for name in settings_in_code()}
    inputs |= {name: tool.input_schema for name, tool in tools.items()}
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            inputs.update(_python(f"{module.__name__}.{name}", getattr(module, name)))
    inputs.update(_python("flowstudio.tools.registry.signatures", inspect.unwrap(signatures)))
    outputs = {f"the result of {name}": tool.output_schema or {} for name, tool in tools.items()}
    return {"inputs": inputs, "outputs": outputs}


def _commands(name, parser):
    fields, required = {}, []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from _commands(f"{name} {word}", inner)
            continue
        names = action.option_strings or [f"argument {sum(key[0] != '-' for key in fields) + 1}"]
        fields |= dict.fromkeys(names, _words_after(action))
        required += names[:1] * action.required
    yield name, {"type": "object", "properties": fields, "required": required}


def _words_after(action):
    least, most = {None: (1, 1), 0: (0, 0), "?": (0, 1), "*": (0, None), "+": (1, None)}[action.nargs]
    words = {
        "type": "array",
        "minItems": least,
        "items": {"enum": [*action.choices]} if action.choices else {},
    }
    return words | ({} if most is None else {"maxItems": most})


def _python(name, thing):
    is_ours = (inspect.isclass(thing) or inspect.isroutine(thing)) and _is_ours(thing)
    yield name, _arguments(thing) if is_ours else {}
    if is_ours and inspect.isclass(thing):
        for base in filter(_is_ours, thing.__mro__):
            for member in {*vars(base), *inspect.get_annotations(base)}:
                if not member.startswith(("_", "model_")):
                    found = getattr(thing, member, None)
                    yield from _python(f"{name}.{member}", found if inspect.isroutine(found) else None)


def _is_ours(thing):
    return (getattr(thing, "__module__", None) or "").startswith("flowstudio.")


def _arguments(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception that keeps the built-in constructor
        return {}
    fields, required = {}, []
    for place, one in enumerate(parameters, 1):
        if one.name.startswith("_"):
            continue
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            fields[f"{one.name} as argument {place}"] = {}
        fields[one.name] = {}
        if one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            required.append(one.name)
    return {"type": "object", "properties": fields, "required": required}
