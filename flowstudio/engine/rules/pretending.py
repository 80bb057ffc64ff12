"""Who is taken to have answered a card, where nobody really has: in a test, and when looking ahead."""

from collections.abc import Callable

from flowstudio.engine.core.effects import People
from flowstudio.engine.rules.book import RuleBook, counts_for
from flowstudio.engine.rules.records import Approver, Standing
from flowstudio.language.values import Json

# Finds a person by their name or email address.
Directory = Callable[[str], Standing | None]


def nobody(_login: str) -> None:
    return None


def weakest_standing(asked: list[People | None], book: RuleBook, directory: Directory) -> Standing | None:
    """Of anyone who may answer, the one who counts for the fewest rules, so that a test hides no gap."""
    rules = [rule for rules in book.rules.values() for rule in rules]
    possible = [standing for people in asked for standing in _standings(people, directory)]
    return min(possible, key=lambda standing: sum(counts_for(rule, standing) for rule in rules), default=None)


def _standings(people: People | None, directory: Directory) -> list[Standing | None]:
    if people is None:
        return [Standing(is_reviewer=True)]
    reviews = not people.any_role
    found: list[Standing | None] = [
        directory(login) or Standing(logins=(login,), is_reviewer=reviews) for login in people.users
    ]
    found += (Standing(groups=(group,), is_reviewer=reviews) for group in people.groups)
    if people.manager or people.from_value:
        within: list[tuple[str, ...]] = [(group,) for group in people.within] or [()]
        found += (
            Standing(
                logins=tuple(people.from_value), groups=groups, is_manager=people.manager, is_reviewer=reviews
            )
            for groups in within
        )
    return found if people.guest is None else [*found, None]


def approvers(
    card: str, quorum: int, value: Json, standing: Standing | None, at: str
) -> tuple[Approver, ...]:
    """As many different people as settle the card."""
    return tuple(
        Approver(by=f"Reviewer {card}/{number}", value=value, at=at, standing=standing)
        for number in range(quorum)
    )
