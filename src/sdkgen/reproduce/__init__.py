"""Finds the options that give an existing SDK's bytes, and compares the two."""
