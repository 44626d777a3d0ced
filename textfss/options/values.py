"""A number of rows or axes, given outright or as a share."""

from fractions import Fraction


def count_or_share(text: str) -> int | Fraction:
    """`5` is an int, and `5%` a Fraction."""
    number = text.strip().removesuffix("%")
    if number.isdecimal() and "%" not in text:
        return int(number)
    if "%" in text and number.replace(".", "", 1).strip().isdecimal() and float(number) <= 100:
        return Fraction(number) / 100
    raise ValueError(f"{text!r} is neither a count such as 5 nor a share such as 5%")
