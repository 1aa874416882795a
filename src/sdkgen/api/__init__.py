"""Judges what changes for a Python user: reads two surfaces, pairs their parts, and applies rules."""
