from flowstudio.accounts import invitations
from tests.checkpoints.test_who_answers import change
from tests.support.cast import PASSWORD
from tests.support.flows import flow
from tests.support.runs import ask


def test_a_full_name_is_for_showing_and_records_keep_the_user_name(runs, api, cast, mailbox):
    assert change(runs, "member", fullName=" Mia Müller ").json()["fullName"] == "Mia Müller"
    change(runs, "reviewer", fullName="Rob Roy")
    run = runs.start(flow("f", ask()), by=cast.member)
    assert "Asked by: Mia Müller" in mailbox.deliver()[0].get_content()
    (card,) = runs.cards()
    assert api(cast.reviewer).get("checkpoints/?q=mia").json()["results"] == [card]
    assert (card["askedBy"], runs.answer(card, "yes").json()["answers"][0]["by"]) == ("member", "reviewer")
    assert runs.answer(card, "no", cast.admin).json()["detail"] == "Rob Roy has already answered this card."

    change(runs, "reviewer", fullName=None)
    change(runs, "member", active=False)
    assert runs.author.get("directory/").json()["fullNames"] == {"member": "Mia Müller"}
    assert "fullNames" not in api(cast.outsider).get("directory/").json()
    assert runs.get(run)["startedBy"] == "member"
    auditor = api(cast.auditor)
    said = [record["summary"] for record in auditor.get("audit/?action=person.changed").json()["results"]]
    assert "changed the full name of reviewer from Rob Roy to none" in said
    assert auditor.post("audit/verify/").json()["intact"]


def test_a_full_name_is_one_line_and_comes_with_an_invitation(runs, api, cast):
    assert [change(runs, "member", fullName=name).status_code for name in ("a\nb", "a" * 151)] == [422, 422]
    invited = {"name": "jo", "fullName": "Jo Kim", "roles": ["member"]}
    link = api(cast.admin).post("invitations/", invited).json()["link"]
    assert invitations.accept(link.split("/")[-2], PASSWORD).full_name == "Jo Kim"
