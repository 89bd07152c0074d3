"""Whatever a server sends, made a Page: HTML, feeds, sitemaps, JSON and documents."""
