"""`git.commit`, in a repository that the operator registered.

It builds the commit in an index of its own, so nobody's staged work is swept in and no hook or filter runs.
"""

import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import Field

from flowstudio.language.failures import StepError
from flowstudio.tools.declaration import ToolCall, ToolData, outside_tool
from flowstudio.tools.programs import ProgramEntry, ProgramResult, ProgramSetting, run_program
from flowstudio.tools.run_files import FileId

MAX_FILES = 200


class Repository(ProgramEntry):
    path: str
    branch: str | None = None  # left out, the one that is checked out
    branches: list[str] = []  # patterns of the others that a flow may name


REPOSITORIES = ProgramSetting("FLOWSTUDIO_REPOSITORIES", Repository, '{"name": {"path": "/srv/repository"}}')


class FileToWrite(ToolData):
    path: str = Field(
        max_length=1_000, title="Place", description="In the repository, such as reports/march.md."
    )
    content: str | None = Field(
        None, title="Text", description="What the file holds.", json_schema_extra={"format": "multiline"}
    )
    file: FileId | None = Field(None, title="Or a file", description="A file of this run, instead of text.")


class NewCommit(ToolData):
    repository: str = REPOSITORIES.field("Repository")
    files: list[FileToWrite] = Field(
        min_length=1, max_length=MAX_FILES, title="Files", description="What to write."
    )
    message: str = Field(min_length=1, title="Message", description="Says what changed, and why.")
    branch: str | None = Field(None, max_length=200, title="Branch", description="Left empty, the usual one.")


class Committed(ToolData):
    committed: bool = Field(title="Committed", description="No if the files already were like this.")
    sha: str = Field(title="Commit", description="The newest commit of the branch.")
    branch: str = Field(title="Branch", description="The branch that it is on.")


class _Git:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    async def run(self, *arguments: str, given: bytes = b"", **variables: str) -> ProgramResult:
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": "Flowstudio", f"GIT_{role}_EMAIL": "flowstudio@localhost"}
        command = ["git", "-c", "core.hooksPath=/dev/null", *arguments]
        return await run_program(command, folder=self._folder, given=given, variables=variables)

    async def output_of(self, *arguments: str, given: bytes = b"", **variables: str) -> str:
        finished = await self.run(*arguments, given=given, **variables)
        if finished.status:
            raise StepError("step-failed", f"Git refused: {finished.output[:500]}")
        return finished.output

    async def tip(self, branch: str) -> str:
        """Empty if there is no such branch yet."""
        return (await self.run("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")).output


async def _commit(given: NewCommit, call: ToolCall) -> Committed:
    from filelock import AsyncFileLock

    repository = REPOSITORIES.find(given.repository)
    git = _Git(repository.path)
    async with AsyncFileLock(
        Path(await git.output_of("rev-parse", "--absolute-git-dir")) / "flowstudio.lock"
    ):
        checked_out = (await git.run("symbolic-ref", "--quiet", "--short", "HEAD")).output
        usual = repository.branch or checked_out
        branch = given.branch or usual
        if branch != usual and not any(fnmatchcase(branch, pattern) for pattern in repository.branches):
            raise StepError(
                "step-failed", f"Flows may not commit to the branch “{branch}” of this repository."
            )
        if not branch.isprintable() or (await git.run("check-ref-format", f"refs/heads/{branch}")).status:
            raise StepError("step-failed", f"“{branch}” cannot be the name of a branch.")
        tip = await git.tip(branch)
        parent = tip or await git.tip(usual)
        tree = await _tree(git, parent, given.files, call)
        if parent and tree == await git.output_of("rev-parse", f"{parent}^{{tree}}"):
            return Committed(committed=False, sha=parent, branch=branch if tip else usual)
        message = given.message.replace("\0", "").encode()
        sha = await git.output_of("commit-tree", tree, *(["-p", parent] if parent else []), given=message)
        call.departure.begin()
        if branch == checked_out and await git.output_of("rev-parse", "--is-bare-repository") == "false":
            await git.run("update-index", "-q", "--refresh")
            # This refuses to overwrite local edits.
            await git.output_of("read-tree", "-m", "-u", *filter(None, (tip, sha)))
        await git.output_of("update-ref", f"refs/heads/{branch}", sha, tip)
    return Committed(committed=True, sha=sha, branch=branch)


async def _tree(git: _Git, parent: str, files: list[FileToWrite], call: ToolCall) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        index = str(Path(scratch) / "index")
        await git.output_of("read-tree", parent or "--empty", GIT_INDEX_FILE=index)
        for file in files:
            parts = file.path.split("/")
            if (
                not file.path.isprintable()
                or "\\" in file.path
                or {"", ".", "..", ".git"} & set(map(str.lower, parts))
            ):
                raise StepError("step-failed", f"“{file.path[:100]}” is not a place inside the repository.")
            if (file.content is None) == (file.file is None):
                raise StepError("step-failed", f"Give “{file.path}” either a text or a file.")
            data = (await call.read_file(file.file)).data if file.file else (file.content or "").encode()
            blob = await git.output_of("hash-object", "-w", "--stdin", given=data)
            listed = await git.output_of(
                "--literal-pathspecs", "ls-files", "--stage", "--", file.path, GIT_INDEX_FILE=index
            )
            mode = "100755" if listed.startswith("100755") else "100644"
            await git.output_of(
                "update-index", "--add", "--cacheinfo", f"{mode},{blob},{file.path}", GIT_INDEX_FILE=index
            )
        return await git.output_of("write-tree", GIT_INDEX_FILE=index)


TOOLS = [
    outside_tool(
        name="git.commit",
        title="Save files in a repository",
        description="Writes files to a Git repository that whoever runs Flowstudio has set up.",
        takes=NewCommit,
        gives=Committed,
        work=_commit,
        reports_departure=True,
    )
]
