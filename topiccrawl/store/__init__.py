"""What a crawl keeps: crawl.db, and pages.jsonl, which follows it."""
