"""Full-text search over the saved pages of crawls, and the server that offers it."""
