"""The frontier: which links wait, which may be fetched, and in what order."""
