import pytest
from playwright.sync_api import expect

from tests.support.identity_provider import IdentityProvider

PLANT = """() => new Promise((resolve) => {
    const blocked = [];
    addEventListener("securitypolicyviolation", (broken) => {
        broken.stopPropagation();
        if (blocked.push(broken.effectiveDirective) === 3) resolve([blocked.sort(), window.ran ?? false]);
    }, {capture: true});
    document.body.append(document.createRange().createContextualFragment(
        `<script>ran = true</script><style>p {color: red}</style><img src="data:," onerror="ran = true">`));
})"""


@pytest.fixture
def provider(service):
    return IdentityProvider(service)


@pytest.fixture
def server(make_server, provider):
    return make_server(no_proxy="127.0.0.1", **provider.environment).start()


def test_sign_on_passes_the_policy_and_planted_markup_does_not(server, provider, open_page):
    ann = server.add_user("ann", "admin")
    mappings = [{"outsideGroup": "staff", "roles": ["member"]}]
    assert ann.api.patch("workspace/sign-on/", json={"mappings": mappings}).status_code == 200
    provider.claims = {"sub": "7", "email": "dana@example.com", "email_verified": True, "groups": ["staff"]}

    page = open_page(None, "/flows/")
    page.get_by_role("button", name="Continue with Acme ID").click()
    expect(page.get_by_role("heading", name="Flows")).to_be_visible()

    assert page.evaluate(PLANT) == [["script-src-attr", "script-src-elem", "style-src-elem"], False]
