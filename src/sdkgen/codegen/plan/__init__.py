"""Which modules, files and classes an SDK has."""
