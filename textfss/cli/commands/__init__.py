"""Holds a module for each command, named like it. They import the library only when they run."""
