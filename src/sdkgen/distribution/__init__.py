"""What an SDK is packaged as: its metadata, RECORD and project files."""
