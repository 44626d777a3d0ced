from importlib import import_module
from pathlib import Path

import pytest
import Stemmer

from tests.support import corpus, fails, run
from tests.text.support import AS_WRITTEN, report, tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("किताब पानी", "किताब पानी"),
        ("我喜欢猫", "我 我喜 喜 喜欢 欢 欢猫 猫"),
        ("食べる 猫\u0301咪", "食 食べ べる 猫\u0301 猫\u0301咪 咪"),
        ("カメラのbug", "カメ メラ ラの bug"),
        ("ที่นี่ดี", "ที่นี่ นี่ดี"),
        ("猫，Ａ１！の", "猫 a1"),
        ("한국어 단어", "한국어 단어"),
        ("caf\xe9s cafe\u0301s", "cafés cafés"),
        ("❤️love", "❤️ love"),
        ("soft\xadware ﬁle ＡＢＣ Straße", "software file abc strasse"),
        ("'quoted' don´t rock'n'roll users'", "quoted don't rock'n'roll users"),
        ("snake_case well-known a.out", "snake case well known out"),
        ("x 42 ٣٣ 3d", "3d"),
        ("a" * 64 + " " + "b" * 65, "a" * 64),
        ("nul\0byte", "nul byte"),
    ],
)
def test_what_a_word_is(text, expected):
    assert tokens([text], *AS_WRITTEN) == [expected.split()]


@pytest.mark.parametrize("stemmer", ["snowball", "porter", "none"])
def test_possessives_come_off(stemmer):
    assert tokens(["dog’s dog's dog DOG'S"], "--stemmer", stemmer) == [["dog"] * 4]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("french", "l'avion avion L’Avion aujourd'hui", "avion avion avion aujourd'hui"),
        ("italian", "dell'acqua un'idea", "acqua idea"),
        ("english", "l'avion", "l'avion"),
        ("turkish", "ISPARTA İzmir IŞIK", "ısparta izmir ışık"),
        ("english", "ISPARTA", "isparta"),
    ],
)
def test_language_rules(language, text, expected):
    assert tokens([text], "--language", language, *AS_WRITTEN) == [expected.split()]


def test_built_in_list_keeps_content_words_and_negations():
    assert tokens(["system test not IPv6 2024 the"]) == [["system", "test", "not", "ipv6"]]


@pytest.mark.parametrize(
    ("language", "stopped", "negation"),
    [
        ("english", "The and it's", "not"),
        ("german", "der und für daß", "nicht"),
        ("french", "les et qu'il à", "pas"),
        ("spanish", "los que él", "no"),
        ("portuguese", "os que são", "não"),
        ("italian", "gli che della", "non"),
        ("dutch", "het een van", "niet"),
        ("russian", "Это что для", "не"),
    ],
)
def test_stop_lists(language, stopped, negation):
    options = "--language", language, "--stemmer", "none"
    assert tokens([f"{stopped} {negation}"], *options) == [[negation]]


def test_a_users_stop_list_replaces_ours_and_applies_before_stemming():
    Path("stop.txt").write_text("\ufeffVERY  | a comment on cold\r\n# the\ncafe\u0301\n", "utf-8")
    assert tokens(["very cold the caf\xe9"], "--stopwords", "stop.txt") == [["cold", "the"]]


def test_a_language_without_a_list_says_so():
    assert "--stopwords FILE" in run("tokenize", corpus(["etxe"]), "--language", "basque").err


WORDS = (
    "running generously nationalities häusern continuaient hablando книгами kitaplarımızdan "
    "taloissa ανθρώπουσ الكتابات लड़कियों மரங்கள் bukunya gyerekeknek husene lichamelijke"
)


@pytest.mark.parametrize("language", Stemmer.algorithms())
def test_every_language_stems_as_pure_python_snowball_does(language):
    # The package itself would hand over to PyStemmer.
    module = import_module(f"snowballstemmer.{language}_stemmer")
    peer = getattr(module, language.title().replace("_", "") + "Stemmer")()
    expected = [peer.stemWord(word) or word for word in WORDS.split()]
    assert tokens([WORDS], "--language", language, "--stopwords", "none") == [expected]


def test_porter_is_the_original_algorithm():
    assert tokens(["generously dying ponies"], "--stemmer", "porter") == [["gener", "dy", "poni"]]
    assert tokens(["generously dying ponies"]) == [["generous", "die", "poni"]]
    options = "--stemmer", "porter", "--language", "german"
    assert "for English" in fails("tokenize", corpus(["haus"]), *options, status=2)


def test_a_long_text_without_spaces():
    assert tokens(["我喜，" * 30_000, "猫"]) == [["我", "我喜", "喜"] * 30_000, ["猫"]]


def test_min_length_spares_han():
    assert tokens(["cat bird 猫咪"], "--min-length", 4) == [["bird", "猫", "猫咪", "咪"]]
    assert tokens(["x 1"], "--min-length", 1) == [["x"]]


def test_tokens_keep_a_line_for_each_document():
    assert tokens(["cats\nand dogs", "", "the"]) == [["cat", "dog"], [], []]


def test_ngrams_skip_stop_words_and_stay_inside_a_document():
    assert tokens(["red foxes of york", "hen"], "--ngrams", 3) == [
        ["red", "red_fox", "red_fox_york", "fox", "fox_york", "york"],
        ["hen"],
    ]


def test_word_is_the_commonest_spelling_then_the_first_by_name():
    texts = ["Running running runs run", "dogs dog", "jumped foxes"]
    rows = report("rank", corpus(texts), "--by", "tfidf", "--ngrams", 2)
    words = [rows[term]["word"] for term in ("run", "dog", "jump fox")]
    assert words == ["running", "dog", "jumped foxes"]
    assert rows["dog"]["docs"] == 1
