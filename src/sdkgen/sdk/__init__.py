"""Reads generated SDKs from their text, and never imports them. No other package knows what they look like.

Start at `model`: an SDK's modules, what each exports, and what a name leads to. `declarations` has what a
module declares, `shape` the fixed names, `detect` says which generator wrote an SDK, and `utilities`
recognises upstream's `_utilities.py`.
"""
