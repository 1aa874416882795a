"""What a user's code refers to, read from its text. It is never run, and nothing here knows of changes."""
