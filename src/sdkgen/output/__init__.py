"""The output folder, which is the user's: whose each file is, and how it is changed all or not at all."""
