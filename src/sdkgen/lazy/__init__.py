"""The lazy layout, and an SDK without what a program cannot reach. Classes move, and never change."""
