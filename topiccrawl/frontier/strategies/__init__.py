"""Strategies: which link is worth the next request."""
