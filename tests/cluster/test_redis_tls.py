import subprocess

import pytest
from kombu.exceptions import OperationalError

from flowstudio.cluster import queue
from tests.support.cluster import Redis


@pytest.mark.needs("redis-server")
@pytest.mark.needs("openssl")
def test_celery_refuses_a_certificate_that_nobody_vouches_for(settings, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    redis = Redis(tmp_path)
    redis.arguments += ["--port", "0", "--tls-port", str(redis.port), "--tls-auth-clients", "no"]
    redis.arguments += ["--tls-cert-file", str(certificate), "--tls-key-file", str(key)]

    def connect(options=""):
        settings.REDIS_URL = f"rediss://127.0.0.1:{redis.port}/0{options}"
        with queue._celery().connection_for_read() as connection:
            connection.ensure_connection(max_retries=0)

    try:
        redis.start()
        with pytest.raises(OperationalError, match="certificate verify failed"):
            connect()
        connect(f"?ssl_ca_certs={certificate}")
    finally:
        redis.kill()
