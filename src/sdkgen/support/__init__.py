"""Small helpers that know nothing of SDKs: errors, workers, progress and the like."""
