"""Files in and out: `reading` and `writing` choose among the modules for each format."""
