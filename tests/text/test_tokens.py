"""What counts as a token beside plain words, and which language is in use."""

from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import Stemmer

import textfss
from tests.support import BUGS, corpus, fails, public, run
from tests.text.support import AS_WRITTEN, report, tokens
from textfss.options.languages import language_named
from textfss.sklearn import Vectorizer

FAMILY, ENGLAND = "👨‍👩‍👧", "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++, c# (F#) g++ Notepad++ CD4+ A+.", "c++ c# f# g++ notepad++ cd4+ a+"),
        ("C++17 c++/cli 学c++编", "c++ c++ cli 学 c++ 编"),
        ("ctrl+alt one++two issue#12 phone# 18+ cc+++", "ctrl alt one two issue phone cc"),
        ("fish &amp; chips &lt;now&gt; &ampere", "fish chips now ampere"),
        (f"{FAMILY}👍🏽hot🔥🔥", f"{FAMILY} 👍🏽 hot 🔥 🔥"),
        (f"🇫🇷🇩🇪{ENGLAND}🏳️‍🌈", f"🇫🇷 🇩🇪 {ENGLAND} 🏳️‍🌈"),
        ("1️⃣ #️⃣ *️⃣ ‼️ ℹ️ 🈚", "1️⃣ #️⃣ *️⃣ ‼️ ℹ️ 🈚"),
        ("❤ ❤️ ⭐\ufe0f ⭐", "❤️ ❤️ ⭐ ⭐"),
        ("© ® → ©️", "©️"),
    ],
)
def test_default_tokens(text, expected):
    assert tokens([text], *AS_WRITTEN) == [expected.split()]


@pytest.mark.parametrize(
    ("kinds", "text", "expected"),
    [
        ("words", "c++ 🔥 404 #hot ?", "c++ hot"),
        ("words,numbers", "404 in 2.3.1, v1.2 or 7.", "404 2.3.1 v1.2 7"),
        ("numbers", "1,000,000 3,5 then 1,2,3", "1,000,000 3,5 1 2 3"),
        ("words,tags", "#Running @Ann_B's dogs #aa#bb", "#running @ann_b dog #aa #bb"),
        ("tags", "ann@host.org host/#top &#39; #猫", "#猫"),
        ("marks", "So?! ok:) :-( ;) :D <3 好？", "? ! :) :-( ;) :d <3 ?"),
        ("marks", "http://host/?q=1 a != b ![x] c:/dir 12:30 x<30", ""),
        (
            "spaces",
            "New_York e-mails , 喜欢 猫 404 the #Dogs",
            "new_york e-mail , 喜欢 猫 404 #dogs",
        ),
    ],
)
def test_kinds_of_token(kinds, text, expected):
    assert tokens([text], "--tokens", kinds) == [expected.split()]


def test_spaces_stands_alone():
    assert "stands alone" in fails("tokenize", BUGS, "--tokens", "spaces,tags", status=2)


def test_an_emoji_is_listed_as_it_is_most_often_written():
    assert report("rank", corpus(["❤ ❤", "❤️"]), "--by", "tfidf")["❤️"]["word"] == "❤"


def test_a_word_list_can_name_a_tag():
    Path("drop.txt").write_text("# a comment\n\\#ad\nC#\n")
    job = "rank", corpus(["#ad c# #fun"]), "--by", "tfidf", "--tokens", "words,tags"
    assert list(report(*job, "--drop", "drop.txt")) == ["#fun"]


LISTS = [["New York", "喜欢", "猫", ",", "c++"], [], ["404"]]


@pytest.mark.parametrize(
    "container", [list, iter, pd.Series, pl.Series, pa.array, lambda t: pd.DataFrame({"text": t})]
)
def test_lists_of_tokens(container):
    assert textfss.read(container(LISTS)).tokens() == [["new_york", *LISTS[0][1:]], [], ["404"]]


def test_a_recipe_fitted_on_lists_takes_lists():
    fitted = Vectorizer(weight="count", normalize=False).fit(LISTS)
    assert fitted.transform([[]]).nnz == 0
    row = fitted.transform([["喜欢", "New York", None, "喜欢"]]).toarray()[0]
    counts = dict(zip(fitted.get_feature_names_out(), row, strict=True))
    assert {term: count for term, count in counts.items() if count} == {"喜欢": 2, "new_york": 1}


def test_rows_of_numbers_in_strings_are_still_a_matrix():
    assert textfss.read([["1", "2"], ["3", "4.5"]]).matrix().tolist() == [[1, 2], [3, 4.5]]


@pytest.mark.parametrize(
    ("language", "stopped", "kept"),
    [
        ("en", "the it is", "who how why can should not"),
        ("deu", "der es ist", "wer wie kann nicht"),
        ("fr-CA", "le il est", "qui quand peut pas"),
        ("es", "el ella es", "qué dónde puede no"),
        ("pt_BR", "os ela é", "quem quando pode não"),
        ("it", "il lei è", "chi perché può non"),
        ("nl", "de zij is", "wie hoe kan niet"),
        ("ru", "он на был", "кто где может не"),
        ("sv", "och jag är", "vem hur kan inte"),
        ("tr", "ve bir İçin", "kim nasıl değil"),
        ("el", "και της είναι", "πού μπορεί δεν"),
        ("hi", "और का है", "कौन सकता नहीं"),
    ],
)
def test_stop_lists_keep_questions_modals_and_negations(language, stopped, kept):
    found = tokens([f"{stopped} {kept}"], "--language", language, "--stemmer", "none")
    assert found == [kept.split()]


def test_codes_name_the_stemmers_that_snowball_gives_them():
    words = ["häusern", "continuaient", "hablando", "книгами", "kitaplarımızdan", "taloissa"]
    codes = "ar ca da de el en es eu fi fr ga hi hu hy id it lt ne nl no pt ro ru sr sv tr"
    for code in codes.split():
        ours, theirs = Stemmer.Stemmer(language_named(code)), Stemmer.Stemmer(code)
        assert ours.stemWords(words) == theirs.stemWords(words)


SAMPLES = {
    "german": "Der Zug war zu spät, und wir haben den Anschluss in Köln mit der Bahn verpasst.",
    "french": "Le train est en retard et nous avons raté la correspondance pour les Alpes.",
    "spanish": "El tren llegó con retraso y los viajeros perdieron la conexión en una estación.",
    "portuguese": "O trem chegou com atraso e os rapazes perderam uma conexão na sede do sul.",
    "dutch": "De trein was te laat en wij hebben het vliegtuig naar een eiland gemist.",
    "swedish": "Tåget var sent och vi har missat det flyg som går till Umeå på kvällen.",
    "russian": "Мы были на вокзале, но он опоздал из-за снега, и это для нас плохо.",
    "english": "The train was late, and we have missed our flight to the island with them.",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_text_in_another_language_gets_a_notice(language):
    path = corpus([SAMPLES[language]])
    wrong = "italian" if language == "english" else "english"
    assert f"pass --language {language}" in run("tokenize", path, "--language", wrong).err
    assert "--language" not in run("tokenize", path, "--language", language).err


@pytest.mark.parametrize("name", ["github-issues", "trec", "tweet-emotion", "reuters-r8", "20ng"])
def test_english_gets_no_notice_of_language(name):
    said = run("concordance", "the", public(f"text/{name}.jsonl.gz"), "--top", 1).err
    assert "--language" not in said
    assert ("--strip headers" in said) == (name == "20ng")
