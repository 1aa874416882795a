from support.archives import write_sdist, write_wheel

import sdkgen


def test_the_sdist_and_the_wheel_of_one_release_do_not_differ(tmp_path):
    files = {"acme/__init__.py": ""}
    wheel = write_wheel(tmp_path, files)
    sdist = write_sdist(tmp_path, files)
    assert sdkgen.diff(sdist, wheel).files == sdkgen.diff(wheel, sdist).files == []
    sdist = write_sdist(tmp_path, files, "1.1")
    assert [(file.added, file.removed) for file in sdkgen.diff(wheel, sdist).files] == [(1, 1)]
