"""A focused web crawler: keywords and seed URLs in, relevant pages out as JSON Lines."""

__version__ = "0.1.0"
