import argparse

from flowstudio.project.startup import load_django, migrate

_COSTS = {
    "secret.key": "everyone must log in again",
    "audit.key": "the history so far can no longer be verified",
    "totp.key": "everyone's second factor must be set up again",
    "connections.key": "the secrets of connections and webhooks must be entered again",
}


def configure(parser: argparse.ArgumentParser) -> None:
    summary = (
        "Give up a lost key, and go on with the one that is in this data folder. Stop all servers first."
    )
    adopt = parser.add_subparsers(required=True).add_parser("adopt", help=summary, description=summary)
    adopt.add_argument("file", choices=_COSTS, help="; ".join(map(": ".join, _COSTS.items())))


def run(options: argparse.Namespace) -> int:
    load_django()
    migrate()
    from flowstudio.installation.keys import adopt, keys_in

    adopt(options.file, keys_in(options.file)[0])
    print(f"Every process now needs this folder's {options.file}. If it is new, {_COSTS[options.file]}.")
    return 0
