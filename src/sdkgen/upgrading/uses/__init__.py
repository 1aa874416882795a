"""Holds each use that `program` found against the changes that `api` gives for just that symbol."""
