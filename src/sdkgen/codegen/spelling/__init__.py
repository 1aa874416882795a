"""How names, types and text from a schema are spelt in Python."""
