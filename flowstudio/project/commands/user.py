import argparse

from flowstudio.project.cli import CommandError
from flowstudio.project.joining import require_same_keys
from flowstudio.project.startup import load_django, migrate
from flowstudio.workspaces.roles import Role


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_subparsers(required=True).add_parser(
        "add", help="Create what is missing: the database, the workspace, the person and their groups."
    )
    add.add_argument("name", metavar="NAME")
    roles = [role.value for role in Role]
    add.add_argument("--role", required=True, nargs="+", action="extend", choices=roles)
    add.add_argument("--group", nargs="+", action="extend", default=[])
    add.add_argument("--workspace", help="by default, the installation's main workspace")
    add.add_argument("--full-name", dest="fullName", metavar="FULL_NAME", help="what the screens show")
    add.add_argument("--email")
    add.add_argument("--password", help="without one, the person can use tokens but cannot log in")
    add.add_argument("--token", action="store_true", help="print a new API token as the last line")


def run(options: argparse.Namespace) -> int:
    load_django()
    migrate()
    require_same_keys()
    from flowstudio.web.bodies import parse
    from flowstudio.web.problems import Problem
    from flowstudio.workspaces import enrolment, tokens

    wanted = {key: getattr(options, key) for key in ("name", "fullName", "workspace", "email", "password")}
    try:
        person = enrolment.enrol(
            parse(enrolment.Enrolment, {**wanted, "roles": options.role, "groups": options.group})
        )
    except Problem as problem:
        raise CommandError(problem.detail) from None
    print(f"{person.name} is in the workspace {person.workspace.name}, as {', '.join(person.roles)}.")
    if options.token:
        print(tokens.create_token(person, "Command line", actor=None)[1])
    return 0
