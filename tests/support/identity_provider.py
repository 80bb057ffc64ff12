"""An OpenID Connect provider on loopback: discovery, the code flow with PKCE, ID tokens and user info."""

import base64
import hashlib
import json
import secrets
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET = "flowstudio", "a client secret that is long enough to sign with"


class IdentityProvider:
    def __init__(self, service):
        self.service, self.url = service, service.url
        self.environment = {
            "FLOWSTUDIO_OIDC_ISSUER": self.url,
            "FLOWSTUDIO_OIDC_CLIENT_ID": CLIENT,
            "FLOWSTUDIO_OIDC_CLIENT_SECRET": SECRET,
            "FLOWSTUDIO_OIDC_NAME": "Acme ID",
        }
        self.claims, self.id_token = {}, {}  # who is logged in there, and what its ID token says otherwise
        self._grants = {}
        endpoints = {
            f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")
        }
        discovery = {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}
        service.on("/.well-known/openid-configuration", body=json.dumps(discovery).encode())
        service.routes |= {
            "/authorization": self._authorize,
            "/token": self._token,
            "/userinfo": self._userinfo,
        }

    def _authorize(self, handler):
        asked, code = dict(parse_qsl(urlsplit(handler.path).query)), secrets.token_hex()
        self._grants[code] = asked
        back = urlencode({"code": code, "state": asked["state"]})
        handler.reply(302, headers={"Location": f"{asked['redirect_uri']}?{back}"})

    def _token(self, handler):
        sent = dict(parse_qsl(self.service.received[-1].body.decode()))
        asked = self._grants.pop(sent["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        wanted = (SECRET, asked.get("redirect_uri"), asked.get("code_challenge"))
        if (sent["client_secret"], sent["redirect_uri"], proof.decode().rstrip("=")) != wanted:
            return self._json(handler, {"error": "invalid_grant"}, 400)
        claims = {"iss": self.url, "aud": CLIENT, "exp": time.time() + 600, "sub": self.claims["sub"]}
        signed = jwt.encode(claims | self.id_token, SECRET, "HS256")
        return self._json(handler, {"access_token": "granted", "token_type": "Bearer", "id_token": signed})

    def _userinfo(self, handler):
        self._json(handler, self.claims, 200 if handler.headers["Authorization"] == "Bearer granted" else 401)

    def _json(self, handler, value, status=200):
        handler.reply(status, json.dumps(value).encode(), {"Content-Type": "application/json"})
