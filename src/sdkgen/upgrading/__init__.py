"""The lines of a program that an upgrade of its SDKs breaks, and their fixes."""
