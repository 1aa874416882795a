"""What `sdkgen.audit` returns. All text in here comes from a package, and is not safe to print as it is."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from sdkgen.linediff.results import FileDiff
from sdkgen.support.errors import Problem

AuditStatus: TypeAlias = Literal["generated", "known", "metadata", "modified", "handwritten", "unverified"]
NoticeKind: TypeAlias = Literal[
    "download-url", "plugin", "base-provider", "package", "requirement", "import", "environment",
    "entry-point", "hidden-name", "skipped", "slim",
]  # fmt: skip

STATUSES: tuple[AuditStatus, ...] = get_args(AuditStatus)
NOT_COVERED = "Not covered: the provider's binary, which Pulumi downloads and runs with your credentials."
NOTICE_TITLES: dict[NoticeKind, str] = {
    "slim": "Made by sdkgen slim",
    "download-url": "Plugin download URL",
    "plugin": "Unexpected plugins",
    "base-provider": "Base provider",
    "package": "Installs under another name",
    "requirement": "Requirements",
    "import": "Other SDKs imported",
    "environment": "Environment variables read",
    "entry-point": "Entry points",
    "hidden-name": "Names that hide what generated code uses",
    "skipped": "Left by tools, and not read",
}


class AuditedFile(NamedTuple):
    path: str
    status: AuditStatus
    reasons: tuple[str, ...] = ()  # what the status and the lines do not say, such as "does not match RECORD"
    diff: FileDiff | None = None  # from the generator's file to the SDK's; all of a hand-written one
    text: bytes = b""  # all of a text file that is objected to although no line of it differs

    @property
    def explained(self) -> bool:
        return self.status in ("generated", "known", "metadata")


class Notice(NamedTuple):
    """A value that is only data, and still matters."""

    kind: NoticeKind
    value: str
    path: str = ""  # the first file that holds it


class Audit(NamedTuple):
    name: str
    version: str  # empty if the SDK records none
    dialect: str | None  # the `--dialect` that it was regenerated in; None for sdkgen's default
    tool_name: str
    files: Sequence[AuditedFile]  # sorted by path
    notices: Sequence[Notice] = ()  # in the order of `NOTICE_TITLES`
    warnings: Sequence[Problem] = ()

    @property
    def findings(self) -> list[AuditedFile]:
        """The files that a person has to read."""
        return [file for file in self.files if not file.explained]

    @property
    def clean(self) -> bool:
        return not self.findings

    @property
    def counts(self) -> dict[AuditStatus, int]:
        counted = Counter(file.status for file in self.files)
        return {status: counted[status] for status in STATUSES}

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".rstrip()

    @property
    def verdict(self) -> str:
        if self.clean:
            return f"All {len(self.files):,} files are accounted for."
        count = len(self.findings)
        if count == self.counts["unverified"]:
            return f"{count:,} of {len(self.files):,} files cannot be verified from the SDK alone."
        return f"{count:,} of {len(self.files):,} files {'is' if count == 1 else 'are'} not accounted for."
