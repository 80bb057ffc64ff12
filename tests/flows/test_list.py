from tests.support.flows import create, flow, save


def ids(client, query=""):
    return [one["id"] for one in client.get(f"flows/?{query}").json()["results"]]


def test_the_list_is_paged_with_the_last_changed_first(author):
    for id in "abc":
        create(author, flow(id))
    save(author, flow("a"))
    page = author.get("flows/?limit=2").json()
    assert [one["id"] for one in page["results"]] == ["a", "c"]
    rest = author.get(page["next"]).json()
    assert ([one["id"] for one in rest["results"]], rest["next"]) == (["b"], None)


def test_search_matches_every_word_in_any_letter_case(author):
    create(author, flow("a", name="ÜBERWEISUNG", description="Pays 100% of it"))
    create(author, flow("b", name="Pays later"))
    assert ids(author, "q=pays") == ["b", "a"]
    assert ids(author, "q=pays+%C3%BCberweisung") == ["a"]
    assert ids(author, "q=%25") == ["a"]


def test_an_archived_flow_leaves_the_list_until_it_is_restored(author):
    create(author, flow("a"))
    assert author.patch("flows/a/", {"archived": True}).json()["archived"] is True
    assert (ids(author), ids(author, "archived=true")) == ([], ["a"])
    author.patch("flows/a/", {"archived": False})
    assert ids(author) == ["a"]
