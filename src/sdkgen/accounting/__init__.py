"""What `audit` does: accounts for every file of a distribution."""
