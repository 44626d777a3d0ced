"""Knows Snowball's languages by their ISO 639 codes too."""

_CODES = (
    "arabic ar ara, armenian hy hye arm, basque eu eus baq, catalan ca cat, czech cs ces cze, "
    "danish da dan, dutch nl nld dut, english en eng, esperanto eo epo, estonian et est, "
    "finnish fi fin, french fr fra fre, german de deu ger, greek el ell gre, hindi hi hin, "
    "hungarian hu hun, indonesian id ind, irish ga gle, italian it ita, lithuanian lt lit, "
    "nepali ne nep, norwegian no nb nn nor nob nno, persian fa fas per, polish pl pol, "
    "portuguese pt por, romanian ro ron rum, russian ru rus, serbian sr srp, sesotho st sot, "
    "spanish es spa, swedish sv swe, tamil ta tam, turkish tr tur, yiddish yi yid"
)


def language_named(word: str) -> str:
    """Return the language of a code such as `de`, `deu` or `pt-br`. Any other word stays."""
    code = word.replace("_", "-").partition("-")[0]
    entries = (entry.split() for entry in _CODES.split(","))
    return next((name for name, *codes in entries if code in codes), word)


def base_language(algorithm: str) -> str:
    return {"porter": "english", "dutch_porter": "dutch"}.get(algorithm, algorithm)
