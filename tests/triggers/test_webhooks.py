import gzip
import hmac
from base64 import b64encode
from decimal import Decimal

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from flowstudio.connections.actions import rotate_key
from flowstudio.files.models import File
from flowstudio.triggers.models import Trigger

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
TEXT = '{"name": "Zoë €", "amount": 12.50, "tags": ["a"]}'
PARTS = encode_multipart(BOUNDARY, {"name": "Zoë €", "amount": "12.50", "tags": "a"})


def with_file(**values):
    return encode_multipart(BOUNDARY, {"receipt": SimpleUploadedFile("r.pdf", b"%PDF\r\n\0"), **values})


def stored_files():
    return {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


def test_every_usual_encoding_gives_the_same_input(triggers):
    triggers.order()
    hook = triggers.add("webhook")
    for body, media_type in [
        (TEXT.encode(), JSON),
        (TEXT.encode(), "Application/CloudEvents+JSON; charset=UTF-8"),
        (TEXT.encode("utf-8-sig"), JSON),
        (TEXT.encode("utf-16"), f"{JSON}; charset=utf-16"),
        (TEXT.encode("utf-16-be"), JSON),
        (TEXT.encode("cp1252"), f"{JSON}; charset=ISO-8859-1"),
        (TEXT.encode(), FORM),
        (TEXT.encode(), "text/plain;charset=UTF-8"),
        (TEXT.encode(), ""),
        (b"name=Zo%C3%AB+%E2%82%AC&amount=12.50&tags=a&receipt=&", FORM),
        (b"name=Zo%EB+%80&amount=12.50&tags%5B%5D=a\r\n", f"{FORM}; charset=windows-1252"),
        ("name=Zoë €&amount=12.50&tags[0]=a".encode(), FORM),
        ('name=Zoë €&amount=12.50&tags=["a"]'.encode(), FORM),
        (b"payload=" + TEXT.encode(), FORM),
        (PARTS, MULTIPART_CONTENT),
    ]:
        state = triggers.state(triggers.send(hook, body, media_type))
        assert state == {"name": "Zoë €", "amount": Decimal("12.50"), "tags": ["a"]}, (body, media_type)
    packed = triggers.send(hook, gzip.compress(TEXT.encode()), Content_Encoding="gzip")
    assert triggers.state(packed)["name"] == "Zoë €"


def test_an_empty_body_is_empty_input_and_a_forms_names_nest_and_repeat(triggers):
    triggers.free()
    hook = triggers.add("webhook")
    for media_type in (JSON, FORM, "", "application/xml", MULTIPART_CONTENT):
        assert triggers.state(triggers.send(hook, b"", media_type)) == {}
    sent = triggers.send(hook, b"a[b][c]=1&a[d]=007&e=1&e=2", FORM)
    assert triggers.state(sent) == {"a": {"b": {"c": "1"}, "d": "007"}, "e": ["1", "2"]}


def test_a_body_that_cannot_be_read_is_refused_and_the_author_sees_why(triggers):
    triggers.free()
    hook = triggers.add("webhook")
    refused = [
        (b'{"name": ', JSON, 400),
        (TEXT.encode("cp1252"), JSON, 400),
        (b"[1]", JSON, 422),
        (b"{}", f"{JSON}; charset=punycode", 415),
        (b"hello", "text/plain", 415),
        (b"a=1", "", 415),
        (b"hello", FORM, 400),
        (b'<a b="c"/>', FORM, 400),
        (b"name=Zo%EB", FORM, 400),
        (b"a=1&a[b]=2", FORM, 400),
        (b"a=1&" * 10_001, FORM, 413),
        (PARTS[:-20], MULTIPART_CONTENT, 400),
        (PARTS.replace(b"\r\n", b"\n"), MULTIPART_CONTENT, 400),
        (PARTS.replace("ë".encode(), b"\xeb"), MULTIPART_CONTENT, 400),
        (PARTS, "multipart/form-data; boundary=other", 400),
        (PARTS, "multipart/form-data", 400),
        (b"<order/>", "application/xml", 415),
    ]
    for body, media_type, status in refused:
        assert triggers.send(hook, body, media_type).status_code == status, (body[:99], media_type)
    last = triggers.get(hook)["lastRefusal"]
    assert ("application/xml" in last["reason"], last["count"]) == (True, len(refused))
    assert (
        triggers.send(hook, gzip.compress(b" " * 2**25 + b"{}", 1), Content_Encoding="gzip").status_code
        == 413
    )
    assert triggers.send(hook, b"{}", Content_Encoding="gzip").status_code == 400
    for method in ("GET", "HEAD", "PUT"):
        assert triggers.stranger.call(method, hook["url"]).status_code == 405
    assert triggers.started() == []


def test_the_answer_is_a_members_view_even_for_an_admins_token(triggers, api, cast):
    triggers.order()
    hook = triggers.add("webhook")
    run = api(cast.admin).post(hook["url"], {"name": "Ann", "approved": True}).json()
    assert "state" not in run
    assert (run["status"], run["message"]) == ("completed", "Thanks, Ann.")
    assert run["startedBy"] == "Webhook (set up by author)"
    assert triggers.runs.get(run["id"])["state"] == {"name": "Ann"}
    assert triggers.get(hook)["lastFiring"] == {
        "at": run["startedAt"],
        "runId": run["id"],
        "status": "completed",
    }
    assert triggers.author.get("runs/?mine=true").json()["results"] == []
    assert triggers.send(hook, {"amount": "much"}).json()["faults"][0]["at"] == "/name"


def test_a_repeat_gives_the_first_run(triggers):
    triggers.free()
    plain, other = triggers.add("webhook"), triggers.add("webhook")
    by_header, by_field = (
        triggers.add("webhook", keyHeader="X-Id"),
        triggers.add("webhook", keyField="order.id"),
    )

    def run(*arguments, **headers):
        return triggers.send(*arguments, **headers).json()["id"]

    assert (
        run(plain, Idempotency_Key="1") == run(plain, Idempotency_Key="1") != run(other, Idempotency_Key="1")
    )
    assert run(by_header, X_Id="1") == run(by_header, X_Id="1") != run(by_header, X_Id="2")
    first = run(by_field, {"order": {"id": 7}})
    assert first == run(by_field, b"order[id]=7", FORM) != run(by_field, {"order": {"id": 8}})
    assert [triggers.send(hook).status_code for hook in (by_header, by_field)] == [422, 422]
    assert len(triggers.started()) == 6


def test_the_usual_senders_delivery_ids_are_keys(triggers):
    triggers.free()
    hook = triggers.add("webhook")
    deliveries = [
        lambda id: triggers.send(hook, {}, webhook_id=f"standard-{id}"),
        lambda id: triggers.send(hook, {}, X_GitHub_Delivery=f"github-{id}"),
        lambda id: triggers.send(hook, {"id": f"evt_{id}"}, Stripe_Signature="t=1"),
        lambda id: triggers.send(hook, {"event_id": f"Ev{id}"}, X_Slack_Signature="v0=1"),
    ]
    for deliver in deliveries:
        first, repeat, other = (deliver(id).json()["id"] for id in (1, 1, 2))
        assert first == repeat != other
    assert triggers.send(hook, {"id": 1}).json()["id"] != triggers.send(hook, {"id": 1}).json()["id"]


def test_a_signed_webhook_takes_the_usual_signatures_and_nothing_else(triggers):
    triggers.free()
    hook, body = triggers.add("webhook", signingSecret="whsec_c2VjcmV0"), b'{"a": 1}'
    now = triggers.runs.now // 1000

    def sign(before="", key=b"whsec_c2VjcmV0"):
        return hmac.digest(key, before.encode() + body, "sha256")

    standard = f"v1,other v1,{b64encode(sign(f'm1.{now}.', b'secret')).decode()}"
    for status, headers in [
        (201, {"X-Hub-Signature-256": f"sha256={sign().hex()}"}),
        (201, {"X-Signature": sign().hex().upper()}),
        (201, {"X-Shopify-Hmac-Sha256": b64encode(sign()).decode()}),
        (201, {"Stripe-Signature": f"t={now},v1={sign(f'{now}.').hex()}"}),
        (201, {"X-Slack-Signature": f"v0={sign(f'v0:{now}:').hex()}", "X-Slack-Request-Timestamp": str(now)}),
        (201, {"Webhook-Signature": standard, "Webhook-Id": "m1", "Webhook-Timestamp": str(now)}),
        (401, {}),
        (401, {"X-Signature": "é"}),
        (401, {"X-Signature": sign(key=b"guess").hex()}),
        (401, {"X-Signature": sign("changed").hex()}),
        (401, {"Stripe-Signature": f"t={now - 301},v1={sign(f'{now - 301}.').hex()}"}),
    ]:
        assert triggers.send(hook, body, **headers).status_code == status, headers
    assert len(triggers.started()) == 6


def test_secrets_are_kept_sealed_and_outlast_a_new_key(triggers, api, cast, settings, tmp_path):
    settings.CONNECTIONS_KEY_FILE = tmp_path / "key"
    settings.CONNECTIONS_KEY_FILE.write_text("first")
    triggers.free()
    hook = triggers.add("webhook", signingSecret="hush-hush")
    kept = str(Trigger.objects.values().get()) + api(cast.auditor).get("audit/").content.decode()
    assert "hush-hush" not in kept + str(hook)
    assert hook["url"].split("/")[-2] not in kept

    assert rotate_key() == (0, [])
    assert triggers.get(hook)["url"] == hook["url"]
    signature = hmac.digest(b"hush-hush", b"", "sha256").hex()
    assert triggers.send(hook, X_Signature=signature).status_code == 201
    settings.CONNECTIONS_KEY_FILE.write_text("lost")
    assert triggers.send(hook, X_Signature=signature).status_code == 503


@pytest.mark.parametrize("declared", [True, False])
def test_a_file_that_is_sent_along_belongs_to_the_run(triggers, declared):
    (triggers.order if declared else triggers.free)()
    sent = triggers.send(triggers.add("webhook"), with_file(name="Ann"), MULTIPART_CONTENT)
    assert (
        triggers.author.get(f"files/{triggers.state(sent)['receipt']}/content/").getvalue() == b"%PDF\r\n\0"
    )


def test_a_refused_delivery_leaves_no_file_and_an_id_opens_only_its_authors(triggers, api, cast):
    triggers.order()
    hook, before = triggers.add("webhook"), stored_files()
    assert triggers.send(hook, with_file(), MULTIPART_CONTENT).status_code == 422
    misplaced = with_file(name=SimpleUploadedFile("name.txt", b"Ann"))
    assert triggers.send(hook, misplaced, MULTIPART_CONTENT).status_code == 422
    assert (stored_files(), File.objects.count()) == (before, 0)
    for person, status in [(cast.member, 422), (cast.author, 201)]:
        file = api(person).upload("a.txt", b"a").json()["id"]
        assert triggers.send(hook, {"name": "Ann", "receipt": file}).status_code == status


@pytest.mark.parametrize("kind", ["webhook", "form"])
def test_a_sender_cannot_give_negative_or_too_fine_money(triggers, kind):
    amount = {"name": "amount", "type": "number", "currency": "EUR"}
    triggers.order({"name": "end", "kind": "done"}, input=[amount])
    trigger = triggers.add(kind)
    for given in (-5000, "10.0050"):
        body = {"input": {"amount": given}} if kind == "form" else {"amount": given}
        refused = triggers.send(trigger, body)
        assert (refused.status_code, refused.json()["faults"][0]["at"]) == (422, "/amount")
    assert triggers.started() == []
