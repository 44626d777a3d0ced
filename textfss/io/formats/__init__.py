"""Each file format has a module or folder here; `reading` and `writing` choose among them."""
