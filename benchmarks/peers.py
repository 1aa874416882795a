"""The peers that are libraries. Arguments: `libcst DIR` or `ast DIR`."""

import sys
from pathlib import Path


def parse_visit_print(path):
    import libcst

    return len(libcst.parse_module(path.read_bytes()).visit(libcst.CSTTransformer()).bytes)


def libcst_pass(folder):
    from concurrent.futures import ProcessPoolExecutor

    from sdkgen.support.parallel import available_cores

    largest_first = sorted(Path(folder).rglob("*.py"), key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor(available_cores()) as pool:
        print(sum(pool.map(parse_visit_print, largest_first)))


def ast_pass(folder):
    import ast

    print(sum(len(ast.parse(path.read_bytes()).body) for path in Path(folder).rglob("*.py")))


if __name__ == "__main__":
    {"libcst": libcst_pass, "ast": ast_pass}[sys.argv[1]](*sys.argv[2:])
