"""Reads generated SDKs from their text, and never imports them.

`modules` turns source into `declarations`, `detect` says which generator wrote an SDK, and `utilities`
recognises upstream's `_utilities.py`.
"""
