import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from flowstudio.project.backups.archive import read_backup
from flowstudio.project.backups.installing import install
from flowstudio.project.commands.backup import warn_of_missing
from flowstudio.project.data_folder import offer_keys
from flowstudio.project.startup import explaining_failures, load_django, refuse_moved_folder

if TYPE_CHECKING:
    from flowstudio.project.backups.after_restore import RestoreSummary

_OCCUPIED = (
    "This installation holds data, so nothing was changed. Restore into an empty data folder or database, "
    "or add --replace, which sets the present data aside."
)
_WARNING = """
Warning: {0:,} unfinished runs go on from where the backup has them. If they went further in
data that are now lost, they may repeat what they did, payments included. In that case do not start
the server: restore again with --replace and without --no-ask-first."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="made by `flowstudio backup`")
    parser.add_argument("--replace", action="store_true", help="set aside the data that are there")
    parser.add_argument(
        "--ask-first",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="restored runs ask before each call that changes something; turn it off only for a planned move",
    )


def run(options: argparse.Namespace) -> int:
    with explaining_failures(), read_backup(options.file) as backup:
        offer_keys(backup.contents.keys)
        load_django()
        refuse_moved_folder()
        from flowstudio.project.backups.after_restore import prevent_repeats, runs_advanced_since

        is_move = not (options.ask_first or options.replace)
        advanced: list[str] = []
        summary: list[RestoreSummary] = []
        installed = install(
            backup.contents,
            when_occupied=None if options.replace else _OCCUPIED,
            inspect_present=lambda present: advanced.extend(runs_advanced_since(backup.contents, present)),
            on_loaded=lambda: summary.append(
                prevent_repeats(backup.taken_at, advanced, ask_first=options.ask_first, is_move=is_move)
            ),
        )
    print(f"Restored the backup of {backup.taken_at:%Y-%m-%d %H:%M:%S} UTC.")
    if installed.set_aside:
        print(f"What it replaced is in {installed.set_aside}.")
    warn_of_missing(installed.missing_files)
    _report(summary[0])
    return 0


def _report(summary: "RestoreSummary") -> None:
    counts = {
        "Calls that were due, and are sent again only if that is safe": summary.calls,
        "Schedules whose missed times are skipped": summary.schedules,
        "Rows of batches that are not started": summary.batch_rows,
        "Runs that will stop and ask before each call that changes something": summary.doubted_runs,
    }
    for what, count in counts.items():
        if count:
            print(f"{what}: {count:,}.")
    if summary.doubted_runs:
        print(
            "An admin can release them under Runs, once it is clear that they did nothing after the backup."
        )
    if summary.free_runs:
        print(_WARNING.format(summary.free_runs))
