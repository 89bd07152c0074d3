"""What a crawl has to show."""
