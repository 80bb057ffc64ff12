import json

import pytest

from flowstudio.project import cli
from flowstudio.project.commands import restore, serve
from flowstudio.tools import plugin
from flowstudio.tools.registry import signatures
from tests.docs.pages import PAGES, ROOT, spans
from tests.release import breaking, surface
from tests.release.waiting_runs import RELEASES


def test_the_commands_settings_tools_and_python_names_of_every_release_still_work():
    assert RELEASES
    for release in RELEASES:
        promised = json.loads((release / "surface.json").read_text())
        assert breaking.in_surface(promised, surface.describe()) == []


def test_the_page_for_python_names_all_that_is_public():
    named = " ".join(spans(PAGES[ROOT / "docs/python.md"])).replace("(", " ").split()
    for module in map(surface.import_module, surface.PUBLIC_MODULES):
        assert set(module.__all__) - set(named) == set()


def with_option(command, *arguments, **options):
    configure = command.configure

    def change(patch):
        patch.setattr(
            command,
            "configure",
            lambda parser: (configure(parser), parser.add_argument(*arguments, **options)),
        )

    return change


def with_function(function):
    function.__module__ = plugin.__name__
    return lambda patch: patch.setattr(plugin, "connection_field", function)


def changed(change, monkeypatch):
    before = json.loads(json.dumps(surface.describe()))
    change(monkeypatch)
    return breaking.in_surface(before, surface.describe())


def without_a_tool(patch):
    patch.setattr(surface, "signatures", lambda: {"data.set": signatures()["data.set"]})


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda patch: patch.delitem(cli.COMMANDS, "move"), "flowstudio move is gone"),
        (lambda patch: patch.setattr(serve, "configure", lambda parser: None), "serve/--port is gone"),
        (with_option(restore, "folder"), "restore/argument 2 is now required"),
        (lambda patch: patch.setattr(surface, "settings_in_code", set), "setting REDIS_URL is gone"),
        (without_a_tool, "the tool http.request is gone"),
        (lambda patch: patch.setattr(plugin, "__all__", []), "plugin.outside_tool is gone"),
        (lambda patch: patch.delattr(plugin.ToolCall, "read_file"), "ToolCall.read_file is gone"),
        (with_function(lambda *kinds, help, optional=False: None), "connection_field/description is gone"),
        (with_function(lambda *kinds, description, optional: None), "/optional is now required"),
    ],
)
def test_a_breaking_change_is_named(change, named, monkeypatch):
    assert any(named in fault for fault in changed(change, monkeypatch))


@pytest.mark.parametrize(
    "change",
    [
        with_option(restore, "--quiet", action="store_true"),
        with_function(lambda *kinds, description="", optional=False, title="": None),
    ],
)
def test_an_addition_breaks_nothing(change, monkeypatch):
    assert changed(change, monkeypatch) == []
