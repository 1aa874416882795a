"""Views hold finished strings; templates only lay them out."""
