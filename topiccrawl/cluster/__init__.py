"""One crawl shared by several workers. Redis holds it, and a worker keeps only a copy of its own part."""
