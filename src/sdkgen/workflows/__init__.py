"""One function per command: the library's interface."""
