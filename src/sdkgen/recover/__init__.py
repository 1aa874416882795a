"""Recovers a package schema from an SDK's declarations.

Only data is copied: names, types, literals and text. Whether the schema explains the SDK is decided by
generating from it, so a wrong guess here can only make a file look modified.
"""
