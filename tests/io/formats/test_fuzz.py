"""Our own parsers give a peer's result or a clean error, whatever the bytes."""

import csv
import io
import json
import math
import re
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.io import samples
from tests.io.samples import file, load, save
from textfss.io.files.blocks import Block
from textfss.io.formats.csv.splitter import split
from textfss.io.sheets import numbers
from textfss.runtime.errors import TextfssError

SIZES = st.sampled_from([1, 9, 1 << 16])
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
# The long piece reaches the loops that take 64 bytes at a time.
PIECES = [",", '"', "\n", "\r", "\r\n", "a", "é", "x" * 61]


def soup(pieces, size=30):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


TEXTS = soup([*PIECES, *"'\\{}[]%?\t =-", "\x00", "\u2028", "😀"], 8) | st.text(max_size=20)


def cells_of(text):
    result = split(Block(np.frombuffer(text.encode(), np.uint8), 1, True), ",", '"')
    return None if result.fault_line else [r for r in result.rows.sample() if "".join(r).strip()]


@settings(max_examples=500)
@given(soup(PIECES))
def test_the_splitter_agrees_with_the_csv_module(text):
    try:
        rows = csv.reader(io.StringIO(text, newline=""), strict=True)
        expected = [row for row in rows if "".join(row).strip()]
    except csv.Error:
        expected = None
    assert cells_of(text) == expected


@settings(max_examples=300)
@given(
    st.lists(
        soup([*"0123456789.e-+ ", "00", "987654321", "E"], 8)
        | FLOATS.map(repr)
        | FLOATS.map("{:.17f}".format)
        | st.integers().map(str),
        min_size=1,
    )
)
def test_numbers_agree_with_float(texts):
    parsed = numbers.parse_numbers(pa.array(texts))
    for text, value, kind in zip(texts, parsed.values[:, 0], parsed.kinds[:, 0], strict=True):
        expected = math.inf
        with suppress(ValueError):
            expected = float(text)
        if math.isfinite(expected):
            assert value == expected, text
        elif text.count(".") < 2 and " " not in text.strip():  # those may group thousands
            assert kind == (numbers.WORD if text.strip() else numbers.MISSING), text


@settings(max_examples=200)
@given(st.lists(soup([*"19.,' \t\xa0\u202fe-", "000", "é", "nan"], 7), min_size=1))
def test_a_cell_has_a_value_just_if_it_is_a_number(texts):
    parsed = numbers.parse_numbers(pa.array(texts))
    assert (np.isfinite(parsed.values) == (parsed.kinds < numbers.MISSING)).all()


@given(st.lists(TEXTS, min_size=1), st.sampled_from([None, 1]), st.booleans(), SIZES)
def test_a_json_array_agrees_with_the_json_module(block_size, texts, indent, escaped, size):
    block_size(size)
    records = [{"other": {"a": [text]}, "text": text} for text in texts] * 2
    written = json.dumps(records, indent=indent, ensure_ascii=escaped)
    assert load(file("in.json", written)).rows == texts * 2


@pytest.mark.parametrize("ending", ["csv", "tsv", "arff", "jsonl"])
@given(st.lists(TEXTS, min_size=1), SIZES)
def test_any_text_reads_back(block_size, ending, texts, size):
    block_size(size)
    plain = samples.Plain(["id"] * len(texts), [[]] * len(texts), texts)
    dataset = samples.dataset_of("corpus", plain, pa.array(texts))
    assert load(save(dataset, f"out.{ending}")) == plain


@given(st.lists(st.dictionaries(st.integers(1, 9), FLOATS, min_size=1), min_size=1), SIZES)
def test_svmlight_cells_in_any_order(block_size, rows, size):
    block_size(size)
    lines = ["1 " + " \t".join(f"{i}:{value!r}" for i, value in row.items()) for row in rows]
    width = max(map(max, rows))
    expected = [[row.get(index + 1, 0) for index in range(width)] for row in rows]
    assert load(file("in.svm", " # 1:2\r\n".join(lines))).rows == expected


ARFF = "@relation r\n@attribute a numeric\n@attribute b {x,y}\n@attribute c {x}\n"
SOUPS = {
    "csv": ("", [*PIECES, *";\t 1.?", "text", "label", "id", "_id", "_label", "1,5", "[", "]"]),
    "tsv": ("", [*PIECES, *"\t\t 1", "text", "label"]),
    "arff": (ARFF + "@data\n", [*"{},'\"\\%? \n\n012xy", "-1", "1e99"]),
    "header.arff": (ARFF, [*"{},'% \nxa?", "\n@attribute ", " string", " real", "\n@data\n"]),
    "svm": ("", [*" :#,\n\r-1a.", "qid", " 2:3", "0", "nan", "é"]),
    "json": ("[", [*'[]{},:"\\ \n1', '{"text":', '{"label":', '"a"', "null", "}]", "\\udc00"]),
    "jsonl": ("", [*"[]{},\n1", '{"text":', ',"label":', '{"a":', '"a"', '"":', "null", "}\n"]),
}


@pytest.mark.parametrize("ending", SOUPS)
@settings(max_examples=120)
@given(st.data(), SIZES)
def test_any_soup_gives_a_result_or_a_clean_error(block_size, ending, data, size):
    block_size(size)
    start, pieces = SOUPS[ending]
    with suppress(TextfssError):
        load(file(f"in.{ending}", start + data.draw(soup(pieces))))


@pytest.mark.parametrize("ending", ["csv", "arff", "svm", "mtx", "npz", "parquet", "jsonl"])
def test_a_damaged_export_gives_a_result_or_a_clean_error(ending):
    sample = samples.corpus if ending == "jsonl" else samples.sparse
    data = Path(path := save(sample()[0], f"in.{ending}")).read_bytes()
    random = np.random.default_rng(0)
    for at, source in random.integers(0, len(data), (100, 2)):
        file(path, data[:at] + data[source : source + 1] + data[at + 1 :])
        with suppress(TextfssError):
            load(path)


def test_every_short_cell_reads_as_it_does_with_spaces_around():
    """Spaces send a cell to the general parser, and `float` vouches for the values."""
    texts = ["".join(cell) for size in range(7) for cell in product("07.-/:", repeat=size)]
    texts += [sign + "".join(cell) for sign in "1-" for cell in product("09.", repeat=8)]
    short, padded = (
        numbers.parse_numbers(pa.array([f"{pad}{t}" for t in texts])) for pad in ("", " ")
    )
    assert np.array_equal(short.kinds, padded.kinds)
    plain = [at for at, text in enumerate(texts) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", text)]
    assert short.values[plain, 0].tolist() == [float(texts[at]) for at in plain]
