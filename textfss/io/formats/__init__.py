"""A module or folder for each file format; `reading` and `writing` choose among them."""
