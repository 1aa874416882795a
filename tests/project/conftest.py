import pytest
from support import examples

import sdkgen


@pytest.fixture(scope="session")
def sdks(tmp_path_factory):
    """The project folder of each example provider, by name."""
    root = tmp_path_factory.mktemp("sdks")
    return {
        name: sdkgen.generate(schema, root / name, refs=examples.refs(name)).path
        for name, schema in examples.SCHEMAS.items()
    }
