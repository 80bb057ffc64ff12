"""Logging in as a browser does, and an authenticator app."""

import base64
import hmac
import time

from django.test import Client

from tests.support.cast import PASSWORD


def log_in(name, password=PASSWORD, browser=None, **headers):
    browser = browser or Client()
    browser.answer = browser.post(
        "/accounts/login/", {"username": name, "password": password}, headers=headers
    )
    return browser


def who(browser):
    return browser.get("/api/v1/me/").json().get("name")


def audited(api, admin, action):
    return api(admin).get(f"audit/?action={action}").json()["results"]


def code_for(secret, steps_ahead=0):
    """RFC 6238."""
    counter = int(time.time()) // 30 + steps_ahead
    digest = hmac.digest(base64.b32decode(secret), counter.to_bytes(8), "sha1")
    start = digest[-1] % 16
    return f"{int.from_bytes(digest[start : start + 4]) % 2**31 % 10**6:06}"


def turn_on_totp(client):
    """Gives the secret and the recovery codes."""
    setup = client.post("me/totp/setup/", {"password": PASSWORD}).json()
    activated = client.post(
        "me/totp/activate/", {"ticket": setup["ticket"], "code": code_for(setup["secret"])}
    )
    return setup["secret"], activated.json()["codes"]
