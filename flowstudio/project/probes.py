"""What supervisors, load balancers and Prometheus ask."""

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from flowstudio.project.migrations_state import APPLIED, unknown_among
from flowstudio.web.problems import Problem
from flowstudio.workspaces.authentication import bearer_token

_TIMEOUT_SECONDS = 2


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    checks = {"database": _database()}
    if settings.REDIS_URL:
        checks["redis"] = _redis()
    if checks["database"] != "ok":
        return JsonResponse({"status": "unavailable", **checks}, status=503)
    # Without Redis, runs and answers are still stored. A 503 would take every server out at once.
    return JsonResponse({"status": "ok" if set(checks.values()) == {"ok"} else "degraded", **checks})


def _database() -> str:
    try:
        if pool := getattr(connection, "pool", None):
            pool.open()
            # Django would wait for the pool far longer than a probe does.
            with connection.wrap_database_errors, pool.connection(_TIMEOUT_SECONDS) as borrowed:
                applied = borrowed.execute(APPLIED).fetchall()
        else:
            with connection.cursor() as cursor:
                applied = cursor.execute(APPLIED).fetchall()
    except DatabaseError:
        return "unreachable"
    return "newer" if unknown_among(set(applied)) else "ok"


def _redis() -> str:
    import redis

    timeouts = {"socket_timeout": _TIMEOUT_SECONDS, "socket_connect_timeout": _TIMEOUT_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, retry=None, **timeouts) as client:
            client.ping()
    except redis.RedisError:
        return "unreachable"
    return "ok"


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return Problem(404, "Metrics are off. Set FLOWSTUDIO_METRICS_TOKEN to turn them on.").response()
    if not constant_time_compare(bearer_token(request) or "", settings.METRICS_TOKEN):
        return Problem(401, "Send FLOWSTUDIO_METRICS_TOKEN as a bearer token.").response()
    from prometheus_client.exposition import choose_encoder

    from flowstudio.monitoring.metrics import Installation

    encode, media_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(Installation()), content_type=media_type)
