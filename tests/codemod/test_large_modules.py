import pytest
from support.capped import only_linux, run_capped

CLASS = """class A{0}:
    @{1}property
    def name(self, a: list[{2}builtins.str] = [1, 2, 3, 4, 5, 6, 7, 8]) -> {2}builtins.int:
        return f(self, a, [1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 4, 5, 6, 7, 8])

"""


def classes(*prefixes):
    return "".join(CLASS.format(number, *prefixes) for number in range(12_000))


@only_linux
@pytest.mark.parametrize("end", ["\n", ""])
def test_memory_does_not_follow_the_largest_module(tmp_path, end):
    module = tmp_path / "a.py"
    module.write_text("import builtins\n" + classes("", "") + "z = 1" + end)
    done = run_capped("rewrite", module, megabytes=120)
    assert done.returncode == 0, done.stderr
    assert module.read_text() == "import builtins as _builtins\n" + classes("_builtins.", "_") + "z = 1" + end
