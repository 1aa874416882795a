"""Schema model to views to files, through `templates/`."""
