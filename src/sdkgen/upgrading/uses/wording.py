"""A change in the words of a finding."""

from sdkgen.api.changes import Change, MemberChange
from sdkgen.api.results import Effect
from sdkgen.api.rules.registry import note_on
from sdkgen.sdk.syntax.annotations import parse_annotation
from sdkgen.upgrading.uses.ledger import UseVerdict
from sdkgen.upgrading.uses.shapes import Reshaped, reshaped

_ALSO = {Reshaped.INTO_LIST: " and is now a list", Reshaped.OUT_OF_LIST: " and is no longer a list"}


def verdict_on(change: Change, advice: str = "", effect: Effect | None = None) -> UseVerdict:
    """`effect` is that of the use, where it is not the rule's."""
    note = note_on(change)
    message = note.message
    how = Reshaped.OTHERWISE
    if isinstance(change, MemberChange) and change.field == "name":
        how = reshaped(parse_annotation(change.old.type), parse_annotation(change.new.type))
    if how is not Reshaped.OTHERWISE:
        message += _ALSO.get(how, "")
    elif note.old and note.new:
        message += f": `{note.old}` is now `{note.new}`"
    elif note.new and change.field != "deprecation":
        message += f": `{note.new}`"
    deprecation = change.new.deprecation if change.field == "deprecation" else ""
    if change.is_loss or change.field == "name":
        deprecation = change.old.deprecation
    if deprecation and deprecation != "deprecated":  # hand-written code has no more than the mark
        advice = "; ".join(filter(None, (advice, f"the SDK says: {' '.join(deprecation.split())}")))
    return UseVerdict(change.rule, effect or change.effect, message, advice)


def successor_name(change: MemberChange) -> str:
    return change.successor.rpartition(".")[2]


def write(code: str, is_certain: bool = True) -> str:
    return f"write `{code}`" if is_certain else f"probably write `{code}`"


def guarded(verdict: UseVerdict) -> UseVerdict:
    """For a use whose failure the program catches."""
    return verdict._replace(effect=Effect.NONE, message=f"{verdict.message}, which the program allows for")
