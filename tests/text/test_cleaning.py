"""--strip cleans each text, and --dedupe drops repeated ones."""

import pytest

from tests.support import corpus, public, run
from tests.text.support import AS_WRITTEN, matrix, tokens

MAIL = "From: ann@host.org\nSubject: lost\n  and folded\nNNTP-Posting-Host: box\n\nBody: text"


@pytest.mark.parametrize(
    ("strip", "text", "expected"),
    [
        ("html", '<p class="a>b">one</p><br/>two', "one two"),
        ("html", "<b>bo</b>ld caf&eacute; &#99;at&nbsp;&amp; dog", "bold café cat dog"),
        ("html", "<!DOCTYPE html><style>xx</style><SCRIPT>yy</script><!-- zz\n-->seen", "seen"),
        ("html", "if aa < bb and cc > dd", "if aa bb and cc dd"),
        ("html", "use &lt;div&gt; here", "use div here"),
        ("html", "big &#" + "9" * 5000 + "; number", "big number"),
        ("html", "<script> <!-- hidden --> " * 50_000 + "unclosed", "unclosed"),
        ("urls", "see https://a.example/path?q=one and WWW.example.org/x now", "see and now"),
        ("urls", "看http://a.example/path猫", "看 猫"),
        ("emails", "ask <ann.lee+x@mail.example.org> or @bob", "ask or bob"),
        ("headers", MAIL, "body text"),
        ("headers", MAIL.replace("\n", "\r\n"), "body text"),
        ("headers", "Steps: open it\nResult: crash", "steps open it result crash"),
        ("headers", "hello\nFrom: me", "hello from me"),
        ("emails,html,urls", '<a href="http://a.example">link</a> bo@a.example', "link"),
    ],
    ids=lambda value: value[:20],
)
def test_strip(strip, text, expected):
    found = tokens(["", text, "plain"], "--strip", strip, *AS_WRITTEN)
    assert found == [[], expected.split(), ["plain"]]


def test_strip_is_part_of_the_recipe():
    run("tfidf", corpus(["<p>div</p>", "cat"]), "--strip", "html", "--weight", "count", "-o", "fit")
    run("apply", "fit", corpus(["<div>cat</div>"]), "-o", "new")
    names, values, *_ = matrix("new")
    assert (names, values.tolist()) == (["cat", "div"], [[1, 0]])


def test_strip_clears_header_words_from_20_newsgroups():
    command = "reduce", public("text/20ng.jsonl.gz"), "--top", 500
    litter = {"nntp", "host", "rutger"}
    assert litter <= set(run(*command).scores)
    assert not litter & set(run(*command, "--strip", "headers,emails").scores)


@pytest.mark.parametrize("command", ["tokenize", "tfidf", "select"])
def test_dedupe_keeps_the_first_of_each_text_and_label(command):
    texts = ["cat", "dog", " cat\n", "cat", "Cat", "dog"]
    path = corpus(texts, ["a", ["a", "b"], "a", "b", "a", ["b", "a"]])
    assert "dropped 2 repeated documents" in run(command, path, "--dedupe", "-o", "kept").err
    run("tfidf", "kept", "-o", "terms")
    assert [name[-1] for name in matrix("terms")[2]] == list("1245")
