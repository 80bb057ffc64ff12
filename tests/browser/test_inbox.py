from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.run_pages import answer, ask, button, open_cards, start_run, store, textbox
from tests.support.flows import expense, flow
from tests.support.waiting import eventually

PHONE = {"width": 375, "height": 700}
LEFT_TO_RIGHT = """({ firstChild: text }, letters) => [...letters].map((letter) => {
    const range = new Range(), at = text.data.indexOf(letter);
    range.setStart(text, at);
    range.setEnd(text, at + 1);
    return range.getBoundingClientRect().left;
}).every((left, index, all) => !index || left > all[index - 1])"""


def card(page, question):
    return page.get_by_role("article", name=question)


def test_all_four_kinds_of_question_are_answered_on_a_phone(server, open_page):
    ann, bob = server.add_user("ann", "author"), server.add_user("bob", "reviewer")
    fields = [{"name": "sum", "type": "number", "default": "{{$.amount}}"}]
    definition = flow(
        "four",
        ask(
            "colour",
            "Which <b>colour</b>?",
            options=["Red", "Blue"],
            reads=["$.amount", "$.receipt"],
            next="sure",
        ),
        ask("sure", "Are you sure?", form="yes-no", next="why"),
        ask("why", "Why?", next="more"),
        ask("more", "Any more?", options=["Yes"], enough="That is all", next="terms"),
        ask("terms", "On what terms?", options=["Accept", "Decline"], fields=fields),
        input=[{"name": "amount", "type": "number", "currency": "EUR"}, {"name": "receipt", "type": "file"}],
    )
    store(ann, definition, publish=True)
    receipt = ann.api.post("files/", files={"file": ("taxi.txt", b"fare")}).json()["id"]
    run = start_run(ann, "four", amount=Decimal("250.10"), receipt=receipt)
    page = open_page(bob, "/", viewport=PHONE)

    first = card(page, "Which <b>colour</b>?")
    expect(first).to_contain_text("€250.10")
    with page.expect_download() as download:
        first.get_by_role("link", name="taxi.txt").click()
    assert download.value.path().read_bytes() == b"fare"
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    textbox(first, "Comment").fill("1 is not a shortcut here")
    button(first, "Blue").click()
    button(card(page, "Are you sure?"), "No").click()
    textbox(card(page, "Why?"), "Your answer").fill("007")
    button(page, "Send answer").click()
    button(page, "That is all").click()
    expect(textbox(page, "Sum")).to_have_value("250.10")
    textbox(page, "Sum").fill("half")
    button(page, "Accept").click()
    expect(textbox(page, "Sum")).to_have_attribute("aria-invalid", "true")
    textbox(page, "Sum").fill("1,200")
    button(page, "Accept").click()

    expect(page.get_by_text("You answered “Accept”")).to_be_visible()
    state = ann.api.get(f"runs/{run}/").json()["state"]
    assert [state[key] for key in ("colour", "sure", "why", "more")] == ["Blue", False, "007", None]
    assert state["terms"] == {"sum": 1200, "choice": "Accept"}
    page.get_by_text("Answered", exact=True).click()
    expect(page.get_by_text("1 is not a shortcut here")).to_be_visible()


def test_on_a_phone_an_answer_brings_the_card_after_it_into_view(server, open_page):
    ann, bob = server.add_user("ann", "author"), server.add_user("bob", "reviewer")
    store(ann, expense(), publish=True)
    for amount in (601, 602, 603):
        start_run(ann, "expense", amount=amount)
    page = open_page(bob, "/inbox/", viewport={"width": 375, "height": 420})

    button(card(page, "Pay 602?"), "Approve").click()

    expect(card(page, "Pay 603?")).to_be_focused()
    expect(button(card(page, "Pay 603?"), "Approve")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("You answered").locator("..")).to_contain_text("Pay 602?")
    assert (
        page.get_by_text("You answered").bounding_box()["y"]
        >= page.get_by_role("banner").bounding_box()["height"]
    )


def test_no_card_takes_the_place_of_one_that_someone_else_answers_or_takes_away(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    question = ask("ok", "Pay {{$.amount}}?", options=["Approve", "Reject"], reads=["$.lines"])
    store(ann, flow("pay", question), publish=True)
    runs = [start_run(ann, "pay", amount=amount, lines=list(range(20))) for amount in range(6)]
    page = open_page(bob, "/inbox/", viewport=PHONE)
    expect(card(page, "Pay 0?")).to_be_focused()
    page.evaluate("document.body.style.overflowAnchor = 'none'")  # as in Safari

    button(card(page, "Pay 2?"), "Approve").scroll_into_view_if_needed()
    before = [card(page, f"Pay {amount}?").bounding_box() for amount in (0, 3)]
    answer(ann, runs[2], "Reject")
    ann.api.post(f"checkpoints/{open_cards(ann, runs[1])[0]['id']}/reassign/", json={"people": ["ann"]})
    expect(page.get_by_text("No longer yours to answer")).to_be_visible()
    expect(page.get_by_text("ann answered “Reject”")).to_be_in_viewport(ratio=1)
    assert [card(page, f"Pay {amount}?").bounding_box() for amount in (0, 3)] == before

    expect(button(card(page, "Pay 0?"), "Approve")).to_be_enabled()
    page.keyboard.press("1")  # the outlined card is out of sight, so this only shows it
    expect(card(page, "Pay 0?")).to_be_in_viewport()

    button(card(page, "Pay 3?"), "Approve").click()
    expect(card(page, "Pay 4?")).to_be_focused()
    expect(page.get_by_text("You answered “Approve”")).to_be_in_viewport(ratio=1)
    assert len(open_cards(bob, runs[0])) == 1


def test_answering_several_on_a_phone_hides_nothing_and_moves_nothing(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    question = ask("ok", "Pay {{$.to}}?", options=["Countersign", "Reject"], reads=["$.lines", "$.why"])
    store(ann, flow("pay", question, title="{{$.to}}, €374.50"), publish=True)
    lines = [
        {"item": "Adjustable desk", "sku": "DSK2026001", "quantity": 4, "price": 780.03, "total": 3120.12}
    ]
    why = "It is needed. " * 150 + "The account has changed."
    runs = [start_run(ann, "pay", to=to, lines=lines, why=why) for to in ("نور", "Acme", "W" * 60)]
    page = open_page(bob, "/inbox/?several=true", viewport=PHONE)
    first, second = card(page, "نور"), card(page, "Pay Acme?")

    total = first.get_by_text("3120.12")
    total.evaluate("total => scrollBy(0, total.getBoundingClientRect().top - 300)")
    expect(total).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text("The account has changed.")
    assert first.get_by_text("€374.50").evaluate(LEFT_TO_RIGHT, "ن€3")
    page.get_by_label("Tick all 3").check()
    label = button(page, "Countersign").get_by_text("Countersign")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth && label.clientHeight < 40")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.evaluate("scrollTo(0, 0)")
    before = second.bounding_box()
    answer(ann, runs[0], "Reject")
    expect(page.get_by_text("ann answered “Reject”")).to_be_visible()
    expect(page.get_by_label("2 of 2 ticked")).to_be_checked()
    assert second.bounding_box() == before

    page.set_viewport_size({"width": 1000, "height": 700})
    expect(second.get_by_role("cell", name="3120.12")).to_be_visible()

    report = open_page(ann, f"/runs/{runs[1]}/report/", viewport=PHONE)
    total = report.get_by_role("definition").get_by_text("3120.12").first
    expect(report.get_by_role("term").filter(has_text="Quantity").first).to_be_visible()
    assert total.evaluate("total => total.getClientRects().length") == 1

    button(page, "Countersign").click()
    answer(ann, runs[1], "Reject")
    expect(second).to_have_count(0)
    button(page, "Send the answers").click()
    expect(page.get_by_text("Acme, €374.50: ann answered “Reject”.")).to_be_visible()
    expect(page.get_by_role("link", name="Acme, €374.50")).to_be_visible()  # its receipt stays


def test_what_is_typed_on_a_card_is_kept_and_never_dropped_unsaid(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    fields = [{"name": "sum", "type": "number", "currency": "EUR", "default": "{{$.amount}}"}]
    store(ann, flow("book", ask("ok", "Book {{$.amount}}?", options=["Book"], fields=fields)), publish=True)
    runs = [start_run(ann, "book", amount=amount) for amount in (1, 2, 3)]
    page = open_page(bob, "/inbox/", viewport=PHONE)
    last = card(page, "Book 3?")
    expect(textbox(last, "Sum")).to_have_value("3.00")
    textbox(last, "Sum").fill("7")
    for amount in (1, 2, 3):
        textbox(card(page, f"Book {amount}?"), "Comment").fill(f"Doubt {amount}")

    not_sent = page.get_by_role("alert", name="What you typed was not sent")
    answer(ann, runs[0], {"sum": 1, "choice": "Book"})
    expect(not_sent).to_contain_text("Doubt 1")
    button(not_sent, "Discard what you typed").click()
    page.goto("/requests/")
    answer(ann, runs[1], {"sum": 2, "choice": "Book"})
    page.route_web_socket("**/ws/", lambda link: link.close())  # so that the page keeps asking
    page.goto("/inbox/")
    expect(not_sent).to_contain_text("Doubt 2")
    expect(textbox(last, "Sum")).to_have_value("7")

    page.route("**/api/v1/**", lambda route: route.abort())
    button(last, "Book").click()
    expect(last).to_contain_text("cannot be reached")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.get_by_text("this page may be out of date")).to_be_in_viewport(ratio=1)
    page.unroute("**/api/v1/**")
    expect(last).to_contain_text("Your answer was not taken")
    button(last, "Book").click()
    expect(page.get_by_text("You answered “Book”").first).to_be_visible()
    [vote] = bob.api.get(f"checkpoints/?run={runs[2]}").json()["results"][0]["answers"]
    assert (vote["value"]["sum"], vote["comment"]) == (7, "Doubt 3")
    eventually(lambda: page.evaluate("localStorage.length") == 1)

    button(page, "Account of bob").click()
    page.get_by_role("menuitem", name="Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_on_a_phone_an_admin_s_navigation_has_words_and_the_whole_count(server, open_page):
    ann = server.add_user("ann", "admin")
    store(ann, expense(), publish=True)
    for amount in range(601, 613):
        start_run(ann, "expense", amount=amount)
    page = open_page(ann, "/flows/", viewport={"width": 320, "height": 600})
    navigation = page.get_by_role("navigation")

    count = navigation.get_by_text("12", exact=True)
    expect(count).to_be_in_viewport(ratio=1)
    assert count.evaluate("label => label.scrollWidth <= label.clientWidth")
    expect(navigation.locator("a, button")).to_have_text(["Flows", "Agents", "Runs", "Inbox12", "More"])
    for place in navigation.locator("a, button").all():
        expect(place).to_be_in_viewport(ratio=1)
        expect(place).to_have_css("font-size", "12px")
    button(navigation, "More").click()
    expect(page.get_by_role("menuitem")).to_have_text(
        ["Tables", "Dashboard", "Audit log", "Connections", "People"]
    )
    page.get_by_role("menuitem", name="People").click()
    expect(page.get_by_role("heading", name="People")).to_be_visible()


def test_cards_come_and_go_live_and_one_key_answers_only_one(server, open_page):
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "reviewer")
    store(ann, expense(), publish=True)
    page = open_page(bob, "/inbox/")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()

    runs = [start_run(ann, "expense", amount=amount) for amount in (601, 602, 603)]
    expect(page).to_have_title("(3) Inbox · Flowstudio")
    expect(card(page, "Pay 601?")).to_be_focused()
    page.keyboard.down("2")
    expect(page.get_by_text("You answered “Reject”")).to_be_visible()
    expect(card(page, "Pay 602?")).to_be_focused()
    expect(button(card(page, "Pay 602?"), "Reject")).to_be_enabled()
    page.keyboard.down("2")  # still held, so this is the key repeating
    page.keyboard.up("2")

    answer(ann, runs[1], "Approve")
    expect(page.get_by_text("ann answered “Approve”")).to_be_visible()
    ann.api.post(f"runs/{runs[2]}/cancel/")
    expect(page.get_by_text("No longer needed")).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(0)
    expect(page).to_have_title("Inbox · Flowstudio")
    assert [ann.api.get(f"runs/{run}/").json()["outcome"] for run in runs] == ["refused", "paid", None]
