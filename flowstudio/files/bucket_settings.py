"""Reads where uploads are kept, without loading an S3 library."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def read_storage(environment: Mapping[str, str]) -> dict[str, Any]:
    bucket, endpoint, region, prefix = (
        environment.get(f"FLOWSTUDIO_S3_{name}", "").strip()
        for name in ("BUCKET", "ENDPOINT", "REGION", "PREFIX")
    )
    if not bucket:
        if endpoint or region or prefix:
            raise ImproperlyConfigured(
                "Set FLOWSTUDIO_S3_BUCKET too, or none of the FLOWSTUDIO_S3_ settings."
            )
        return {"BACKEND": "flowstudio.files.storage.SyncedStorage"}
    if "/" in bucket:
        raise ImproperlyConfigured(
            "FLOWSTUDIO_S3_BUCKET must be only the bucket's name. A folder goes in FLOWSTUDIO_S3_PREFIX."
        )
    if endpoint and not endpoint.startswith(("http://", "https://")):
        raise ImproperlyConfigured("FLOWSTUDIO_S3_ENDPOINT must look like https://s3.example.com.")
    options = {"endpoint_url": endpoint or None, "region_name": region or None, "location": prefix.strip("/")}
    return {"BACKEND": "flowstudio.files.bucket.BucketStorage", "OPTIONS": {"bucket_name": bucket, **options}}
