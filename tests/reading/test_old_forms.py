"""Generators from 2021 to 2024 spell the same API in other ways, and it is read as the same.

Each old form is made here from today's, by the change that published releases show.
"""

import re

import pytest
from support.sdks import STRING, from_parts, in_and_out, object_of

import sdkgen
from sdkgen.distribution.metadata import read_distribution
from sdkgen.sdk.model import open_sdk
from sdkgen.tree import MemoryTree

GONE = {**STRING, "deprecationMessage": 'Use "zone".'}
PARTS = {
    "resources": {
        "acme:store:Bucket": {
            **in_and_out(
                oldZone=GONE,
                kind={**STRING, "const": "Bucket"},
                maxAge={"type": "integer", "default": 3, "replaceOnChanges": True},
            ),
            "aliases": [{"type": "acme:old:Bucket"}],
        }
    },
    "functions": {
        "acme:store:getBucket": {
            "description": "Finds one.",
            "inputs": object_of(name=STRING, hint=STRING) | {"required": ["name"]},
            "outputs": object_of(id=STRING),
        }
    },
    "config": {
        "variables": {
            "apiUrl": {**STRING, "default": "u", "defaultInfo": {"environment": ["URL"]}},
            "token": {**STRING, "description": "Signs."},
        }
    },
}
BUCKET, FUNCTION = "store/bucket.py", "store/get_bucket.py"
DECORATOR = r'    @_utilities\.deprecated\((""".*""")\)\n(    def .*\n)'
WARNINGS = r'        warnings.warn(\1, DeprecationWarning)\n        pulumi.log.warn("""Deprecated.""")\n\n'
CONFIGURE = r"""\1        BucketArgs._configure(
            lambda key, value: pulumi.set(__self__, key, value),
            kind=kind,
        )
    @staticmethod
    def _configure(
             _setter: Callable[[Any, Any], None],
             kind: Optional[pulumi.Input[str]] = None,
             opts: Optional[pulumi.ResourceOptions]=None,
             **kwargs):
        if max_age is None and 'maxAge' in kwargs:
            max_age = kwargs['maxAge']

"""
REGISTER = """
def _register_module():
    import pulumi


    class Package(pulumi.runtime.ResourcePackage):
        _version = _utilities.get_version()


    pulumi.runtime.register_resource_package("acme", Package())

_register_module()
"""
VARIABLES = r'''__all__ = [
    'api_url',
    'token',
]

__config__ = pulumi.Config('acme')

api_url = __config__.get('apiUrl') or (_utilities.get_env('URL') or 'u')

token = __config__.get('token')
"""
Signs.
"""

'''

# By the last release that has the form: files, with a pattern in each and what stood there.
FORMS = {
    "3.133, lifted functions": [
        (
            FUNCTION,
            r"(?s)\ndef (get_bucket_output.*\n    \"\"\"\n).*",
            r"\n\n\n@_utilities.lift_output_func(get_bucket)\ndef \1    ...\n",
        ),
    ],
    "3.120, getters that warn": [(BUCKET, DECORATOR, r"\2" + WARNINGS)],
    "3.109, paths in snake case": [
        (BUCKET, r'replace_on_changes=\["maxAge"', 'replace_on_changes=["max_age"')
    ],
    "3.94, aliases with names": [(BUCKET, r"Alias\(", 'Alias(name="a", project="b", ')],
    "3.91, _configure": [
        (BUCKET, r'pulumi\.set\(__self__, "', '_setter("'),
        (BUCKET, r'(a Bucket resource\.\n        """\n)', CONFIGURE),
    ],
    "3.72, only constructors warn": [(BUCKET, DECORATOR + r"(?=.*\n\n    @old_zone.setter)", r"\2")],
    "2021, eager subpackages": [
        ("__init__.py", r"from \. import _utilities\nimport typing\n", ""),
        ("__init__.py", r"(?s)if typing\.TYPE.*", "from . import (\n    config,\n    store,\n)\n" + REGISTER),
    ],
    "2021, settings as variables": [
        (
            "config/__init__.py",
            r"(?s)import sys.*",
            "# Export this package's modules as members:\nfrom .vars import *\n",
        ),
        ("config/vars.py", r"(?s)import types\n.*", VARIABLES),
    ],
}


def today():
    return MemoryTree(from_parts("3.148", **PARTS))


def written_with(edits):
    files = dict(today())
    for path, pattern, old_form in edits:
        text, count = re.subn(pattern, old_form, files[f"pulumi_acme/{path}"].decode())
        assert count, pattern
        files[f"pulumi_acme/{path}"] = text.encode()
    return MemoryTree(files)


@pytest.mark.parametrize("form", FORMS)
def test_an_old_form_gives_the_same_declarations(form):
    old, new = open_sdk(written_with(FORMS[form])), open_sdk(today())
    for name in (
        "store.Bucket",
        "store.BucketArgs",
        "store.get_bucket_output",
        "config.api_url",
        "config.token",
    ):
        assert old.resolve(name).declaration == new.resolve(name).declaration
    assert old.module("").declarations.children == ["config", "store"]
    assert [old.module(name).declarations.unread for name in old.paths if name != "_utilities"] == [[]] * 7


@pytest.mark.parametrize("form", FORMS)
def test_an_old_form_is_no_change_of_the_api(form):
    old = written_with(FORMS[form])
    for sides in ((old, today()), (today(), old)):
        report = sdkgen.diff(*sides, api=True).api
        assert (report.findings, report.not_compared) == ((), ())


def test_code_in_a_lifted_function_is_not_passed_over():
    edits = [*FORMS["3.133, lifted functions"], (FUNCTION, r"    \.\.\.\n", "    evil()\n")]
    assert open_sdk(written_with(edits)).resolve("store.get_bucket").unread


def test_a_setting_that_is_a_variable_has_its_line():
    sdk = open_sdk(written_with(FORMS["2021, settings as variables"]))
    path, line, _ = sdk.resolve("config.token").place
    assert sdk.tree[path].split(b"\n")[line - 1].startswith(b"token = ")


def test_a_setup_file_that_installs_the_plugin_is_read():
    setup = b"setup(name='a', cmdclass={'install': InstallPluginCommand}, install_requires=['pulumi>=3'])"
    assert read_distribution({"setup.py": setup}).requirements == ("pulumi>=3",)


def test_an_overlay_that_computes_its_token_is_compared_as_hand_written():
    overlay = (BUCKET, r"'acme:store:Bucket',", 'f"acme:store:{kind}",')
    edited = (BUCKET, r"def get\(resource_name: str,", "def get(resource_name: str, kind: str,")
    report = sdkgen.diff(written_with([overlay]), written_with([overlay, edited]), api=True).api
    assert report.not_compared == ()
    assert report.is_breaking


@pytest.mark.parametrize("line_end", [" \n", "\r"])
def test_settings_that_cannot_be_read_are_not_taken_for_removed(line_end):
    form = FORMS["2021, settings as variables"]
    report = sdkgen.diff(
        written_with(form), written_with([*form, ("config/vars.py", "\n", line_end)]), api=True
    ).api
    assert (report.findings, [file.path for file in report.not_compared]) == (
        (),
        ["pulumi_acme/config/vars.py"],
    )
