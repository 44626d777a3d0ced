"""Move bytes to and from files, pipes and URLs, compressed or not."""
