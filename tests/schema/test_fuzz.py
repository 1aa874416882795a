"""Whatever a schema holds, the answer is a package or a list of problems."""

import copy
import json
from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st
from support import examples

from sdkgen.schema.bind import bind
from sdkgen.schema.reading import parse_document, read_document
from sdkgen.schema.references import ParsedRef, parse_doc_reference, parse_reference
from sdkgen.schema.scopes import ReferencedSchema
from sdkgen.support.errors import SdkgenError

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def strung(words, *more):
    pieces = st.sampled_from([*words.split(), *more]) | st.text(max_size=2)
    return st.lists(pieces, max_size=12).map("".join)


REFERENCES = strung("# / // % %2F %ff : v1 .0 -rc schema.json types resources provider functions properties")
YAML = strung("? [ ] { } , &a *a << --- ! !!str | > ' # name default secret 1.10 ~", "\n", "  ", ": ", "- ")
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | REFERENCES,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["type", "$ref", "value", "name", "properties", "x"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)
DOCUMENTS = [read_document(examples.SCHEMAS[name]) for name in ("farmstand", "orchard-2.0.0", "almanac")]


@quick
@given(REFERENCES)
def test_any_text_is_a_reference_or_none(text):
    for reference in filter(None, (parse_reference(text), parse_doc_reference(text))):
        assert bool(reference.token) == (reference.section != "provider")
        assert bool(reference.package) == bool(reference.version)


@quick
@given(
    st.text(min_size=1), st.sampled_from(["", "/", ":/"]), st.sampled_from(["", "/", "https://example.com/"])
)
def test_a_written_reference_reads_back(token, left_raw, start):
    text = f"{start}my-pkg/v1.2-rc.1/schema.json#/types/{quote(token, safe=left_raw)}"
    assert parse_reference(text) == ParsedRef("types", token, "my-pkg", "1.2.0-rc.1")


@quick
@given(YAML)
def test_any_yaml_is_read_or_refused(text):
    try:
        document = parse_document(text.encode(), "s.yaml")
    except SdkgenError as error:
        assert error.problems[0].where.startswith("s.yaml")
    else:
        assert json.loads(json.dumps(document)) == document


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from slots(child)


@quick
@given(st.randoms(), st.lists(JSON, min_size=1, max_size=6))
def test_a_damaged_schema_is_bound_or_refused(random, values):
    farmstand, orchard, almanac = documents = copy.deepcopy(DOCUMENTS)
    for value in values:
        holder, key = random.choice([slot for document in documents for slot in slots(document)])
        holder[key] = value
    for document in (farmstand, orchard, almanac):
        try:
            package, _ = bind(document, "s.json", lambda *_: ReferencedSchema(orchard, "o.json"))
        except SdkgenError as error:
            assert all(problem.where.startswith(("s.json", "o.json")) for problem in error.problems)
        else:
            assert package.name == document["name"]
