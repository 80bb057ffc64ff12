import re

from flowstudio.accounts.provider import read_provider
from flowstudio.files.bucket_settings import read_storage
from flowstudio.mail.server import read_mail_server
from tests.docs.pages import source

SETTING = re.compile(r"(?:FLOWSTUDIO_\w*[A-Z]|DATABASE_URL|REDIS_URL)\b")


def settings_in_code():
    return {*SETTING.findall(source("flowstudio/**/*.py")), *_read_by_prefix()}


def _read_by_prefix():
    asked = set()

    class Environment(dict):
        def get(self, name, default):
            asked.add(name)
            return super().get(name.removeprefix("FLOWSTUDIO_"), default)

    mail = {"SMTP_HOST": "localhost", "MAIL_FROM": "flows@example.com"}
    sign_on = {"OIDC_ISSUER": "https://example.com", "OIDC_CLIENT_ID": "id", "OIDC_CLIENT_SECRET": "secret"}
    for read in (read_mail_server, read_provider, read_storage):
        read(Environment(mail | sign_on))
    return asked
