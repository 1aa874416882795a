"""Results as text, patch, JSON, Markdown and HTML."""
