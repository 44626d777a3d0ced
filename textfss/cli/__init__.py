"""This package is the command line. Nothing outside it prints or exits."""
