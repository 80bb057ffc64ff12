"""Everything that an operator can set comes from the environment; see docs/administration.md."""

import os
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from flowstudio.accounts.provider import read_provider
from flowstudio.files.bucket_settings import read_storage
from flowstudio.mail.server import read_mail_server
from flowstudio.project import databases
from flowstudio.project.data_folder import DATABASE, FILES, open_data_folder, read_key
from flowstudio.project.setting_values import chosen, read_logging, read_rate, read_redis_url
from flowstudio.web.limits import DEFAULT_ANONYMOUS_RATE, DEFAULT_RATE

_PROJECT = Path(__file__).parent

DATA_DIR = open_data_folder()
SECRET_KEY = read_key(DATA_DIR / "secret.key")
AUDIT_KEY = read_key(DATA_DIR / "audit.key")
TOTP_KEY = read_key(DATA_DIR / "totp.key")
CONNECTIONS_KEY_FILE = DATA_DIR / "connections.key"
read_key(CONNECTIONS_KEY_FILE)
DEBUG = False

_database_url = os.environ.get("DATABASE_URL")
DATABASES = {
    "default": databases.postgresql(_database_url) if _database_url else databases.sqlite(DATA_DIR / DATABASE)
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PUBLIC_URL = os.environ.get("FLOWSTUDIO_PUBLIC_URL", "").rstrip("/")
LOCAL_URL = ""  # `serve` sets it, for links where there is no public URL
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or _public.path):
    raise ImproperlyConfigured(
        "FLOWSTUDIO_PUBLIC_URL must look like https://flows.example.com, with no path."
    )
# Any host name is safe by default: cookies belong to one host, and nothing stored or sent is built from it.
ALLOWED_HOSTS = [_public.hostname, "localhost", "127.0.0.1", "[::1]"] if _public.hostname else ["*"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
CSRF_FAILURE_VIEW = "flowstudio.web.error_pages.csrf_failure"
RATE_LIMIT = read_rate(os.environ, "FLOWSTUDIO_RATE_LIMIT", DEFAULT_RATE)
ANONYMOUS_RATE_LIMIT = read_rate(os.environ, "FLOWSTUDIO_ANONYMOUS_RATE_LIMIT", DEFAULT_ANONYMOUS_RATE)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.lower()] if PUBLIC_URL else []
# Supervisors and Prometheus ask these by the machine's own address, without TLS.
PROBE_PATHS = ("/healthz", "/readyz", "/metrics")
METRICS_TOKEN = os.environ.get("FLOWSTUDIO_METRICS_TOKEN", "").strip()
# Not implied by an https address: behind a proxy that does not forward the scheme, the redirect would loop.
if chosen(os.environ, "FLOWSTUDIO_HTTPS_ONLY", "false", "true") == "true":
    if _public.scheme != "https":
        raise ImproperlyConfigured("FLOWSTUDIO_HTTPS_ONLY needs an https FLOWSTUDIO_PUBLIC_URL.")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in PROBE_PATHS]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

MAIL_SERVER = read_mail_server(os.environ)
EMAIL_BACKEND = "flowstudio.mail.backend.QueueBackend"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "drf_spectacular",
    "flowstudio.installation",
    "flowstudio.workspaces",
    "flowstudio.audit",
    "flowstudio.files",
    "flowstudio.mail",
    "flowstudio.accounts",
    "flowstudio.connections",
    "flowstudio.tools",
    "flowstudio.flows",
    "flowstudio.runs",
    "flowstudio.tables",
    "flowstudio.checkpoints",
    "flowstudio.agents",
    "flowstudio.oversight",
    "flowstudio.notices",
    "flowstudio.requests",
    "flowstudio.batches",
    "flowstudio.register",
    "flowstudio.triggers",
    "flowstudio.monitoring",
]
MIDDLEWARE = [
    "flowstudio.web.content_policy.content_policy",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "flowstudio.web.addresses.screen_address",
    "flowstudio.project.assets.AssetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    # Ours works out its own origin behind a proxy, which a public URL makes needless.
    "django.middleware.csrf.CsrfViewMiddleware" if PUBLIC_URL else "flowstudio.web.origins.CsrfMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "flowstudio.project.urls"
REDIS_URL = read_redis_url(os.environ)
# So that installations can share a Redis.
REDIS_PREFIX = "flowstudio-" + sha256(f"{DATABASES['default']['NAME']}{SECRET_KEY}".encode()).hexdigest()[:12]

AUTH_USER_MODEL = "workspaces.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["name", "email"]},
    },
]
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 24 * 3600
SIGN_ON = read_provider(os.environ)
ACCOUNT_ADAPTER = "flowstudio.accounts.adapters.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = "name"
# The limits for an address are wide, since a whole office may share one.
ACCOUNT_RATE_LIMITS = {"login_failed": "100/5m/ip,10/5m/key", "reset_password": "50/15m/ip,3/15m/key"}
MFA_ADAPTER = "flowstudio.accounts.adapters.MfaAdapter"
MFA_TOTP_ISSUER = "Flowstudio"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "flowstudio.accounts.pages.sign_on.SocialAdapter"
# Failed logins and used codes are counted here, so the counts hold across restarts and processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them at its top.
        "DIRS": [
            _PROJECT / "templates" if (_PROJECT / "templates").is_dir() else _PROJECT.parents[1] / "templates"
        ],
    }
]
STATIC_URL = "/static/"
ASSETS_DIR = _PROJECT / "static"
EDITOR_DIR = Path(os.environ.get("FLOWSTUDIO_EDITOR_DIR") or ASSETS_DIR / "editor").resolve()
# A build folder named by a developer changes while the server runs.
WHITENOISE_AUTOREFRESH = bool(os.environ.get("FLOWSTUDIO_EDITOR_DIR"))
MEDIA_ROOT = DATA_DIR / FILES
STORAGES = {**global_settings.STORAGES, "default": read_storage(os.environ)}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

USE_I18N = False
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["flowstudio.workspaces.authentication.TokenOrCookie"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["flowstudio.web.exact_json.ExactJsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["flowstudio.web.exact_json.ExactJsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "flowstudio.web.exact_json.AlwaysJson",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "flowstudio.web.problems.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Flowstudio",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [],
    "DEFAULT_GENERATOR_CLASS": "flowstudio.project.openapi.Generator",
}

LOGGING = read_logging(os.environ)
