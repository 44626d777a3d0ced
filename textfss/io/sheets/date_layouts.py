"""Describe the ways in which dates are written, as patterns with a named group for each part.

A pattern is matched against a cell's shape: its bytes, as Latin-1, with every digit made 0. The
groups `first` and `second` are the day and the month, in an order that the cell does not state.
"""

import re
from dataclasses import dataclass

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# These are the zones that mail may name, and two more. Others, such as IST, have several meanings.
ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "est": -5, "edt": -4}
ZONE_HOURS |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_SPACE = r"(?:[ \t]|\xc2\xa0|\xe2\x80\xaf)"  # with the no-break spaces, in UTF-8
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>00?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>0000|00)"
_HALF = r"(?P<half>[ap])\.?m\.?"
_SECONDS = r"(?::(?P<seconds>00)(?:[.,](?P<fraction>0+))?)?"
# An hour needs its minutes, unless a T comes before it, or AM or PM after it.
_CLOCK = (
    rf"(?:(?<=0t)|(?=00?(?::|{_SPACE}?[ap]\.?m)))"
    rf"(?P<hour>00?)(?::(?P<minute>00){_SECONDS})?(?:{_SPACE}?{_HALF})?"
)
_OFFSET = r"(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?"
_ZONE = (
    rf"(?:{_SPACE}*(?P<zone>{'|'.join(ZONE_HOURS)}))?"
    rf"(?:{_SPACE}*{_OFFSET}(?: [a-z]{{3,4}}(?![a-z]))?)?(?: \([a-z ]+\))?"
)
_LEAD = rf"(?:{_WEEKDAY}\.?,?{_SPACE}+)?"
_TIME = rf"(?:(?:[t:]|,?{_SPACE}+(?:at |- )?){_CLOCK}{_ZONE})?"
_BREAK = rf"(?:[-/]|\.?,?{_SPACE}+|[.,])"


@dataclass(frozen=True)
class Layout:
    pattern: str
    is_weak: bool = False  # codes, versions, ranges or ratios may look the same

    def is_time(self) -> bool:
        return (
            re.compile(self.pattern).groupindex.keys().isdisjoint(("year", "month", "name", "day"))
        )


USUAL_LAYOUTS = (
    Layout(r"(?P<year>0000)-(?P<month>00)", is_weak=True),
    Layout(r"(?P<month>00?)/(?P<year>0000)", is_weak=True),
    Layout(rf"{_MONTH}-(?P<year>00)", is_weak=True),  # as Excel saves a month
    Layout(r"(?P<first>00?)/(?P<second>00?)/(?P<year>00)", is_weak=True),
    Layout(r"(?P<first>00)(?P<mark>[-.])(?P<second>00)(?P=mark)(?P<year>00)", is_weak=True),
    Layout(r"(?P<year>0000)\.(?P<month>00)\.(?P<day>00)", is_weak=True),
    Layout(_CLOCK, is_weak=True),
    *(
        Layout(_LEAD + day + _TIME)
        for day in (
            # These two leave out versions, such as 2024.1.2 and 1.2.10.
            r"(?![0.]+$)(?P<year>0000)(?P<mark>[-/.])(?P<month>00?)(?P=mark)(?P<day>00?)",
            r"(?!0+[-.]0+[-.]00$)(?P<first>00?)(?P<mark>[-/.])(?P<second>00?)(?P=mark)" + _YEAR,
            rf"{_DAY}{_BREAK}(?:of )?{_MONTH}{_BREAK}{_YEAR}",
            rf"{_MONTH}{_BREAK}{_DAY}{_BREAK}{_YEAR}",
            rf"(?P<year>0000){_BREAK}{_MONTH}{_BREAK}{_DAY}",
            rf"(?P<day>00){_MONTH}(?P<year>0000)",
            "(?P<year>0000)年(?P<month>00?)月(?P<day>00?)日".encode().decode("latin-1"),
        )
    ),
    Layout(rf"{_MONTH}{_BREAK}(?P<year>0000)"),
    # Unix's `date` and git put the year after the time.
    Layout(rf"{_LEAD}{_MONTH} +{_DAY} {_CLOCK}{_ZONE} (?P<year>0000)"),
    Layout(rf"{_LEAD}{_MONTH} +{_DAY} {_CLOCK} (?P<year>0000){_ZONE}"),
    Layout(
        r"(?P<year>0000)(?P<month>00)(?P<day>00)t(?P<hour>00)(?P<minute>00)(?P<seconds>00)?" + _ZONE
    ),
)

_JAVA_NUMBERS = {"y": "year", "M": "month", "d": "day", "H": "hour", "h": "hour", "m": "minute"}
_JAVA_NUMBERS |= {"s": "seconds", "S": "fraction"}
_JAVA_WORDS = {"E": _WEEKDAY, "a": _HALF, "z": _ZONE, "Z": _ZONE, "X": _ZONE}


def java_layout(declared: str) -> Layout | None:
    """Translate a format of Java's SimpleDateFormat, which ARFF uses, unless it is a rare one."""
    pattern = ""
    for part in re.finditer(r"([A-Za-z])\1*|'([^']*)'|.", declared):
        letter, width = part[1], len(part[0])
        if letter == "M" and width > 2:
            pattern += _MONTH
        elif letter in _JAVA_NUMBERS:
            # Only where one number touches the next does its width count.
            is_tight = declared[part.end() : part.end() + 1] in _JAVA_NUMBERS
            pattern += f"(?P<{_JAVA_NUMBERS[letter]}>0{{{width if is_tight else '1,9'}}})"
        elif letter in _JAVA_WORDS:
            pattern += _JAVA_WORDS[letter]
        elif letter:
            return None
        else:
            literal = re.sub(r"\d", "0", part[0] if part[2] is None else part[2] or "'")
            pattern += re.escape(literal.encode().decode("latin-1"))
    try:
        return Layout(pattern) if re.compile(pattern).groups else None
    except re.error:  # A part comes twice.
        return None
