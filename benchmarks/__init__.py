"""Times sdkgen beside the tools it replaces. Run it with `nox -s bench`."""
