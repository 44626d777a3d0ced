"""Bytes in and out: files, pipes and URLs, compressed or not."""
