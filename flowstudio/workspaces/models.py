import uuid
from functools import cached_property
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.utils.crypto import salted_hmac
from django.utils.timezone import now

from flowstudio.web.columns import JsonTextField
from flowstudio.web.limits import MAX_NAME_LENGTH

# What a workspace is called if nobody names it: on the command line, and in the browser.
MAIN_NAME = "default"
UNNAMED = "My workspace"


def fold(login: str) -> str:
    """Names and addresses that differ only in letter case are the same. SQLite folds only ASCII itself."""
    return AbstractBaseUser.normalize_username(login.strip()).casefold()


class Workspace(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    timezone = models.CharField(max_length=64, default="UTC")
    holidays = JsonTextField(default=list)  # ISO days, in order
    is_main = models.BooleanField(default=False)
    second_person_publishes = models.BooleanField(default=False)
    rules_stamp = models.CharField(max_length=32, null=True)  # changes with any of its approval rules

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_main"], condition=Q(is_main=True), name="one_main_workspace")
        ]

    @property
    def public_name(self) -> str | None:
        """For outsiders, to whom a placeholder would mean nothing."""
        return None if self.name in (MAIN_NAME, UNNAMED) else self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Group(models.Model):
    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="groups")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "name"], name="unique_group_name")]


def groups_of(workspace_id: int) -> dict[str, Group]:
    """By folded name: like people's names, those that differ only in letter case are the same."""
    return {fold(group.name): group for group in Group.objects.filter(workspace_id=workspace_id)}


class UserManager(BaseUserManager["User"]):
    def known_as(self, login: str) -> models.QuerySet["User"]:
        """Whoever has this name or email address: at most one person."""
        return self.filter(Q(folded_name=fold(login)) | Q(folded_email=fold(login)))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.known_as(username or "").get()


class User(AbstractBaseUser):
    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="people")
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    email = models.EmailField(blank=True)
    full_name = models.CharField(max_length=MAX_NAME_LENGTH, default="")  # for showing; records go by `name`
    folded_name = models.TextField(unique=True)
    folded_email = models.TextField(unique=True, null=True)
    roles = JsonTextField(default=list)
    groups = models.ManyToManyField(Group, related_name="people")
    manager = models.ForeignKey("self", models.SET_NULL, null=True, related_name="reports")
    is_active = models.BooleanField(default=True)
    login_epoch = models.IntegerField(default=0)  # raising it ends all sessions and reset links

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "name"

    @cached_property
    def group_names(self) -> list[str]:
        return sorted(group.name for group in self.groups.all())

    @property
    def shown_name(self) -> str:
        return self.full_name or self.name

    @property
    def login_state(self) -> str:
        """Logins end when this changes."""
        return f"{self.login_epoch} {self.password}"

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        return salted_hmac("login", self.login_state, secret=secret, algorithm="sha256").hexdigest()


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=now)
    expires_at = models.DateTimeField(null=True)


def shown_name_of(name: str | None) -> str:
    """For a name from a run's history."""
    person = User.objects.filter(name=name or "").first()
    return person.shown_name if person else name or "Someone"
