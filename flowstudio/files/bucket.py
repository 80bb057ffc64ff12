"""Uploads in S3-compatible storage. They are served through Flowstudio, so the bucket stays private."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem

logger = logging.getLogger(__name__)


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        client = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=32,
            # Not every store that speaks S3 knows Amazon's newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            file_overwrite=False,
            max_memory_size=MEGABYTE,
            client_config=client,
            transfer_config=TransferConfig(use_threads=False),
            **options,
        )

    def _open(self, name: str, mode: str = "rb") -> Any:
        with self._translating_errors():
            return super()._open(name, mode).open()  # which fetches it now, and not halfway through a reply

    def _save(self, name: str, content: Any) -> Any:
        with self._translating_errors():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with self._translating_errors():
            super().delete(name)

    def size(self, name: str) -> int:
        with self._translating_errors():
            return int(super().size(name))

    def exists(self, name: str) -> bool:
        """Through the shared client: the library's own builds another for each thread."""
        try:
            self.size(name)
        except FileNotFoundError:
            return False
        return True

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            logger.error("The bucket %s cannot be used: %s", self.bucket_name, error)
            raise Problem(
                503,
                "Flowstudio cannot use its file storage just now. Try again soon, or tell whoever runs it.",
            ) from None
