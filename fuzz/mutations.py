"""Changes a scenario's flows as an author might, since a changed byte seldom leaves one that can run.

`reshape` keeps a flow's shape sound, so the checker's later passes and the interpreter get to see it.
`spoil` changes any piece of the JSON.
"""

from copy import deepcopy

from flowstudio.language import codec
from flowstudio.language.checker.outline import Outline, as_object

ODD = [None, True, 0, -1, 10**18, 10**399, codec.loads("1e-399"), codec.loads("0.5"), "", " ", "\0", [], {}]
ODD += ["$", "$run", "{{$}}", "{{", "a/~b", "9999-12-31", "0001-01-01T00:00+23:59", "²", [[]], {"": {}}]

_LINKS = ("start", "next", "otherwise")
_FIXED = ("name", "kind", "steps", "branches", "cases", *_LINKS)
_PATHS = ("path", "valuePath", "over", "optionsFrom", "agentFrom", "from")
_TEXTS = ("question", "prompt", "when", "message", "forSignal", "output", "input")
_PARTS = ["", "", "", ".0", ".length", ".n", ".0.output", ".x.output.a", ".kind", ".approved", ".choice"]


def places(value):
    if type(value) in (dict, list):
        for key, inner in value.items() if type(value) is dict else enumerate(value):
            yield value, key
            if type(inner) in (dict, list):
                yield from places(inner)


class Mutations:
    def __init__(self, seeds):
        self.places = [place for seed in seeds for place in places(seed)]
        self.by_key, self.by_kind = {}, {}
        for holder, key in self.places:
            self.by_key.setdefault(key, []).append(holder[key])
            if key == "kind" and "name" in holder:
                self.by_kind.setdefault(holder["kind"], []).append(holder)

    def spoil(self, document, chance, scramble):
        """`scramble` changes bytes."""
        holder, key = chance.choice(list(places(document)))
        match chance.randrange(7):
            case 0:
                del holder[key]
            case 1:
                holder[key] = chance.choice(ODD)
            case 2 if type(holder[key]) is str:
                holder[key] = scramble(holder[key].encode(), 200).decode(errors="ignore")
            case 3:
                other, name = chance.choice(self.places)
                holder[name if type(holder) is dict and type(name) is str else key] = other[name]
            case _:
                holder[key] = chance.choice(self.by_key.get(key, ODD))

    def reshape(self, document, chance):
        definition = chance.choice([document.get("flow")] * 3 + [*as_object(document.get("flows")).values()])
        nodes = [node for node in Outline(definition).nodes if node.name and node.kind]
        if not nodes:
            return
        node = chance.choice(nodes)
        step, siblings = node.raw, [*node.block.by_name]
        holder = definition
        for key in node.block.at.split("/")[1:]:
            holder = holder[int(key) if type(holder) is list else key]
        match chance.randrange(9):
            case 0 | 1:  # a step of any kind goes before it
                new = self._step(chance, chance.choice([*self.by_kind]), siblings) | {"next": node.name}
                _redirect(holder, node.name, new["name"])
                holder["steps"].append(new)
            case 2:  # it goes into a body
                inner = _renamed(step, chance, [None])
                outer = self._step(chance, chance.choice(["loop", "map", "parallel"]), siblings)
                chance.choice(outer.get("branches", [outer])).update(steps=[inner], start=inner["name"])
                step.clear()
                step.update(outer, name=node.name, next=node.next)
            case 3 if len(siblings) > 1:  # it is deleted
                holder["steps"].remove(step)
                siblings.remove(node.name)
                _redirect(holder, node.name, node.next if node.next in siblings else siblings[0])
            case 4:
                link, key = chance.choice([(step, "next"), *_links(step)])
                link[key] = chance.choice(siblings)
            case 5 | 6:  # it reads something else
                keys = [text for one in nodes for text in (one.assign_to, one.failure_assign_to) if text]
                keys += [*as_object(document.get("input")), "item"]
                path = f"$.{chance.choice(keys)}{chance.choice(_PARTS)}"
                if reads := [(one, key) for one, key in places(step) if key in _PATHS + _TEXTS]:
                    one, key = chance.choice(reads)
                    one[key] = path if key in _PATHS else f"{{{{{path}}}}}"
            case _:  # it takes a setting from another step of its kind
                other = self._step(chance, node.kind, siblings)
                if keys := [key for key in other | step if key not in _FIXED]:
                    key = chance.choice(keys)
                    step[key] = other.get(key, step.get(key) if key in _TEXTS else None)

    def _step(self, chance, kind, targets):
        return _renamed(chance.choice(self.by_kind[kind]), chance, targets)


def _renamed(step, chance, targets):
    """A copy with names of its own, whose ways out lead to `targets`."""
    step, mark = deepcopy(step), f"{chance.randrange(36**3):x}"
    for holder, key in list(places(step)):
        is_name = key in _LINKS or (key == "name" and "kind" in holder)
        if is_name and type(holder[key]) is str:
            holder[key] = holder[key][:8] + mark
    for holder, key in _links(step):
        holder[key] = chance.choice(targets) or (
            None if holder is step or "action" in holder else step["name"]
        )
    return step


def _links(step):
    holders = [step, step.get("onFailure"), *(step["cases"] if type(step.get("cases")) is list else ())]
    return [(one, key) for one in holders for key in ("next", "otherwise") if as_object(one).get(key)]


def _redirect(holder, old, new):
    for one, key in [
        (holder, "start"),
        *(link for step in holder["steps"] for link in _links(as_object(step))),
    ]:
        if one.get(key) == old:
            one[key] = new
