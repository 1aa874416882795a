"""Generate, check, diff and audit Pulumi Python provider SDKs.

Each command is one function here. They load on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sdkgen.support.errors import Problem, SdkgenError

if TYPE_CHECKING:
    from sdkgen.workflows.audit import audit
    from sdkgen.workflows.check import check
    from sdkgen.workflows.diff import diff
    from sdkgen.workflows.extract import extract
    from sdkgen.workflows.generate import generate
    from sdkgen.workflows.rewrite import rewrite
    from sdkgen.workflows.slim import slim
    from sdkgen.workflows.upgrade import upgrade
    from sdkgen.workflows.validate import validate

__all__ = [
    "Problem",
    "SdkgenError",
    "audit",
    "check",
    "diff",
    "extract",
    "generate",
    "rewrite",
    "slim",
    "upgrade",
    "validate",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sdkgen' has no attribute {name!r}")
    return getattr(import_module(f"sdkgen.workflows.{name}"), name)
