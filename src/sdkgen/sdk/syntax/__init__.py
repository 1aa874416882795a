"""The lexical shapes of generated Python: strings, blocks, imports and annotations."""
