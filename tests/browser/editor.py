"""The editor as an author works it: by what she sees and what it is called, counting her clicks."""

import re
import time

from playwright.sync_api import expect

from tests.browser.run_pages import open_cards

SYNTAX = re.compile(r"\{\{|\}\}|\$\.|\$run|subflow|assignTo|minor units", re.IGNORECASE)


class Editor:
    def __init__(self, page):
        self.page = page
        self.clicks = 0
        self.diagram = page.get_by_role("region", name="Flow diagram")
        self.form = page.get_by_role("region", name="Details")

    def click(self, target, **options):
        self.clicks += 1
        target.click(**options)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        self.click(self.button(name, within))

    def setting(self, label, within=None):
        return (within or self.form).get_by_label(label, exact=True).filter(visible=True)

    def type(self, text):
        self.page.keyboard.type(text)

    def write(self, label, text, within=None):
        """Replaces the text. That takes a click, unless the cursor is there already."""
        box = self.setting(label, within)
        if not box.evaluate("box => box === document.activeElement"):
            self.click(box)
        self.page.keyboard.press("ControlOrMeta+a")
        self.type(text)

    def choose(self, label, words, within=None):
        self.clicks += 2
        self.setting(label, within).select_option(label=words)

    def option(self, title):
        return self.page.get_by_role("option").filter(has=self.page.get_by_text(title, exact=True))

    def pick(self, label, option, within=None):
        self.click(self.setting(label, within))
        self.click(self.option(option))

    def unfold(self, title, within=None):
        self.click((within or self.form).locator("summary", has_text=title).first)

    def step(self, title):
        return self.button(title, self.diagram)

    def scroll_to(self, target):
        """The diagram does not scroll as a page does, so Playwright cannot bring its parts into view."""
        pane, box = self.diagram.bounding_box(), target.bounding_box()
        room = {"x": pane["width"] / 2 - 30, "y": pane["height"] / 2 - 60}
        middle = {"x": pane["x"] + pane["width"] / 2, "y": pane["y"] + pane["height"] / 2}
        away = {axis: box[axis] - middle[axis] for axis in "xy"}
        if any(abs(away[axis]) > room[axis] for axis in "xy"):
            self.page.mouse.move(*middle.values())
            self.page.mouse.wheel(*away.values())
        return target

    def open(self, title):
        self.click(self.scroll_to(self.step(title)))

    def field(self, label):
        return self.form.get_by_role("group", name=f"Field {label}", exact=True)

    def create(self, name, button="New flow"):
        """From the list of flows."""
        self.press(button)
        expect(self.page.get_by_role("dialog").get_by_label("Name")).to_be_focused()
        self.type(f"{name}\n")
        expect(self.step("Start")).to_be_visible()

    def add_field(self, sort, label, button="Add a field"):
        self.press(button, self.form)
        self.click(self.page.get_by_role("menuitem", name=sort, exact=True))
        expect(self.form.get_by_label("Field label").last).to_be_focused()
        self.type(label)

    def add(self, where, kind, title=None):
        self.click(self.scroll_to(self.button(f"Add a step {where}", self.diagram)))
        self.click(self.option(kind))
        expect(self.form.locator(":focus")).to_have_count(1)
        if title:
            self.write("Step name", title)

    def insert_value(self, label, value):
        self.pick(f"Insert a value into {label}", value)
        expect(self.setting(label)).to_be_focused()

    def expect_problems(self, count):
        words = {0: "No problems", 1: "1 problem"}.get(count, f"{count} problems")
        expect(self.page.locator("[aria-busy=false]").get_by_role("button", name=words)).to_be_visible()

    def expect_no_syntax(self):
        assert not SYNTAX.search(self.page.locator("body").inner_text())

    def expect_status(self, words):
        expect(self.page.get_by_role("status").filter(has_text=re.compile(r"^Version \d+ ·"))).to_have_text(
            words
        )

    def save(self, version):
        self.press("Save")
        expect(self.page.get_by_text(f"Saved as version {version}")).to_be_visible()

    def publish(self, weakenings=0):
        self.press("Publish")
        for number in range(weakenings):
            self.page.get_by_role("dialog").get_by_role("checkbox").nth(number).check()
        self.click(self.page.get_by_role("button", name=re.compile(r"^Publish version \d+$")))
        expect(self.page.get_by_role("link", name="Start a run")).to_be_visible()

    @property
    def flow_id(self):
        return self.page.url.rstrip("/").rsplit("/", 1)[1]


class KeyboardEditor(Editor):
    """The same author with no mouse: she tabs to each control."""

    WAY_TO = """target => target === document.activeElement ? null
        : target.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
        ? "Shift+Tab" : "Tab"
    """

    def scroll_to(self, target):
        return target

    def tab_to(self, target):
        handle = target.element_handle()
        for _ in range(80):
            if not (key := handle.evaluate(self.WAY_TO)):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"The Tab key does not reach {target}")

    def arrow_until(self, is_there):
        for _ in range(20):
            if is_there():
                return
            self.page.keyboard.press("ArrowDown")
        raise AssertionError("The arrow keys do not reach it")

    def click(self, target):
        role = target.get_attribute("role")
        if role in ("option", "menuitem"):
            expect(self.page.locator("[data-combobox-selected], [role=menu]:focus-within")).to_have_count(1)
            self.arrow_until(
                lambda: target.evaluate("one => one.matches('[data-combobox-selected], :focus')")
            )
        else:
            self.tab_to(target)
            expect(target).to_be_in_viewport()
        if target.evaluate("one => !one.matches('input, [contenteditable]')"):
            self.page.keyboard.press("Enter")

    def choose(self, label, words, within=None):
        select = self.setting(label, within)
        self.tab_to(select)
        self.page.keyboard.press("Home")
        self.arrow_until(lambda: select.evaluate("one => one.selectedOptions[0].label") == words)


def open_editor(open_page, account, flow_id, **options):
    editor = Editor(open_page(account, f"/flows/{flow_id}/", **options))
    expect(editor.step("Start")).to_be_visible()
    return editor


def newest(account, flow_id):
    return account.api.get(f"flows/{flow_id}/").json()["definition"]


def run_of(account, run_id):
    return account.api.get(f"runs/{run_id}/").json()


def eventually(read):
    deadline = time.monotonic() + 30
    while not (found := read()):
        assert time.monotonic() < deadline, "It never came"
        time.sleep(0.05)
    return found


def reply(account, run_id, question, value):
    """Waits for the card with that question, and answers it."""
    card, *_ = eventually(lambda: [one for one in open_cards(account, run_id) if one["question"] == question])
    answered = account.api.post(f"checkpoints/{card['id']}/answer/", json={"value": value})
    assert answered.status_code == 200, answered.text


def ended(account, run_id):
    return eventually(lambda: (run := run_of(account, run_id))["finishedAt"] and run)


def build_expense_flow(editor, name="Expenses"):
    """From the list of flows. Over 500 asks a person; the run ends as "approved" or "rejected"."""
    editor.create(name)
    editor.add_field("Money", "Amount")
    editor.add_field("Text", "Reason")
    editor.add("after Start", "Decide")
    editor.pick("Value to look at", "Amount")
    editor.write("Compared with", "500")
    editor.add("after Decide: Amount is more than $500.00", "Ask a person")
    editor.type("Approve ")
    editor.insert_value("Question", "Amount")
    editor.type("?")
    editor.open("Finish")
    editor.write("Step name", "Approved")
