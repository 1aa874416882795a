"""How types, imports and text from a schema are spelt in Python."""
