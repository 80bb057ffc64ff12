from enum import StrEnum


class Role(StrEnum):
    MEMBER = "member"
    AUTHOR = "author"
    REVIEWER = "reviewer"
    AUDITOR = "auditor"
    ADMIN = "admin"
