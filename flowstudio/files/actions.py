import hashlib
import mimetypes
import re
from pathlib import PurePath
from uuid import UUID, uuid4

from django.core.files import File as Content
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from flowstudio.audit.actions import record
from flowstudio.files.models import File
from flowstudio.web.limits import MAX_UPLOAD_BYTES, MEGABYTE
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_UNKNOWN_TYPE = "application/octet-stream"
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,100}/[\w.+-]{1,100}", re.ASCII)


def upload_file(upload: "UploadedFile[bytes]", *, actor: User) -> File:
    if (upload.size or 0) > MAX_UPLOAD_BYTES:
        raise Problem(413, f"The file is larger than the limit of {MAX_UPLOAD_BYTES // MEGABYTE} MB.")
    file = stored_upload(upload, actor.workspace_id)
    file.uploader = actor
    with transaction.atomic():
        file.save(force_insert=True)
        details = {"name": file.name, "size": file.size, "sha256": file.sha256}
        record(actor.workspace_id, "file.uploaded", str(file.id), actor=actor, details=details)
    return file


def stored_upload(upload: "UploadedFile[bytes]", workspace_id: int, file_id: UUID | None = None) -> File:
    """Stores the content. The caller saves the row."""
    name = upload.name or "file"
    media_type = _media_type(name, upload.content_type or "")
    file = File(id=file_id or uuid4(), workspace_id=workspace_id, name=name, media_type=media_type)
    store_file(file, upload)
    return file


def store_file(file: File, content: "Content[bytes]") -> None:
    """Before the row is saved: a crash in between leaves a stray file, never a row without its content."""
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    file.size, file.sha256 = content.size or 0, checksum.hexdigest()
    file.content.save(f"{file.workspace_id}/{file.id.hex[:2]}/{file.id.hex}", content, save=False)


def _media_type(name: str, declared: str) -> str:
    if declared != _UNKNOWN_TYPE and _MEDIA_TYPE.fullmatch(declared):
        return declared.lower()
    return mimetypes.guess_type(f"file{PurePath(name).suffix}")[0] or _UNKNOWN_TYPE
