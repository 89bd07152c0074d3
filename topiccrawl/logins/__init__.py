"""Crawling as a user who has logged in."""
