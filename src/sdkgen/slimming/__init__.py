"""Makes a stand-in for a published SDK, with the lazy layout and perhaps only what one program needs."""
