"""Revisiting a finished crawl for new and changed pages."""
