"""The Python names of what a schema defines."""
