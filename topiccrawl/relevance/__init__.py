"""Relevance: how on-topic a page is."""
