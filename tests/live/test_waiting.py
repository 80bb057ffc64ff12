import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.flows import create, flow
from tests.support.runs import tool
from tests.support.waiting import eventually


def test_a_held_reply_goes_only_to_a_caller_who_still_has_access(server, service):
    ann = server.add_user("ann", "author")
    release = threading.Event()
    service.routes["/pay"] = lambda handler: (release.wait(90), handler.reply())
    create(ann.api, flow("f", tool("pay", input={"url": f"{service.url}/pay"})), publish=True)

    def log_in():
        browser = server.client()
        browser.get(f"{server.url}/accounts/login/")
        form = {"username": "ann", "password": ann.password}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        browser.post(f"{server.url}/accounts/login/", data=form)
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        return browser

    stays, leaves = log_in(), log_in()
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(api.post, "flows/f/runs/?wait=60", {}) for api in (stays, leaves, ann.api)]
        eventually(lambda: len(service.received) == 3)
        leaves.post(f"{server.url}/accounts/logout/")
        (token,) = stays.get("tokens/").json()["results"]
        stays.delete(f"tokens/{token['id']}/").raise_for_status()
        release.set()

    assert [reply.result().status_code for reply in replies] == [201, 401, 401]
    assert replies[0].result().json()["status"] == "completed"
    assert replies[0].result().headers["Content-Type"] == "application/json"
