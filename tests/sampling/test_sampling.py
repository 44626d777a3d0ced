import csv
import os
import subprocess
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.support import BUGS, BUILDS, NEW_BUGS, PROGRAM, corpus, fails, run, table
from tests.tables import tables
from textfss.arrays.sparse import as_dense
from textfss.options.method import Method
from textfss.options.registry import SAMPLERS
from textfss.sampling import samplers
from textfss.sampling.sample import sample


def rows(*arguments):
    return list(csv.DictReader(run(*arguments, "--to", "csv").out.splitlines()))


def sizes(kept):
    return Counter(row["_label"] for row in kept)


@pytest.mark.parametrize("by", ["random", "centroids", "prototypes", "cliff"])
def test_classes_keep_their_shares(by):
    kept = rows("sample", BUGS, "--by", by, "--rows", "50%")
    assert sizes(kept) == {
        "crash": 24,
        "performance": 21,
        "interface": 22,
        "security": 16,
        "docs": 17,
    }


def test_balanced_takes_as_many_from_each_class():
    path = table(x=range(12), label="aaaaaaaabbbb")
    assert sizes(rows("sample", path, "--by", "balanced")) == {"a": 4, "b": 4}
    assert sizes(rows("sample", path, "--by", "balanced", "--rows", 4)) == {"a": 2, "b": 2}
    assert "only 4 rows" in run("sample", path, "--by", "balanced", "--rows", 10).err


@pytest.mark.parametrize("by", ["random", "balanced", "prototypes", "cliff"])
def test_real_rows_keep_their_ids_and_values(by):
    whole = {row["_id"]: row for row in rows("convert", BUILDS)}
    kept = rows("sample", BUILDS, "--by", by, "--rows", 30)
    assert kept == [whole[key] for key in sorted({row["_id"] for row in kept})]
    assert len(kept) == 30


@pytest.mark.parametrize("by", SAMPLERS)
@given(tables(), st.integers(0, 99))
def test_neither_row_order_nor_storage_changes_the_sample(by, data, seed):
    def kept(dataset):
        values = as_dense(sample(dataset, Method(by, seed=seed), Fraction(1, 2)).whole().cells)
        return sorted(np.nan_to_num(values, nan=99).round(9).tolist())

    assert kept(data.dataset()) == kept(data.take(slice(None, None, -1)).dataset(sparse=True))


def test_the_seed_changes_a_random_sample():
    assert rows("sample", BUILDS) != rows("sample", BUILDS, "--seed", 2)


def test_centroids_and_prototypes_of_plain_clusters():
    x = [0, 1, 5, 100, 101, 105, 50, 51, 55]
    path = table(id="ABCDEFGHI", x=x, z=[1, None, 3] * 3, kind="qqpqqprpp", label="aaaaaabbb")
    made = rows("sample", path, "--by", "centroids", "--rows", 3, "--ignore", "z,kind")
    assert sorted((r["_label"], float(r["x"])) for r in made) == [("a", 2), ("a", 102), ("b", 52)]
    assert all(row["_id"].startswith("centroid:") for row in made)
    real = rows("sample", path, "--by", "prototypes", "--rows", 3, "--ignore", "z,kind")
    assert [row["_id"] for row in real] == ["B", "E", "H"]
    mixed = rows("sample", path, "--by", "centroids", "--rows", 2)
    assert [(row["z"], row["kind"]) for row in mixed] == [("2", "q"), ("2", "p")]


def test_a_centroid_of_terms_is_the_mean_of_their_weights():
    path = corpus(["ant bee", "ant", "cow", "cow dog"], "aabb")
    weights = rows("tfidf", path)
    made = rows("sample", path, "--by", "centroids", "--rows", 2)[0]
    assert float(made["ant"]) == approx((float(weights[0]["ant"]) + float(weights[1]["ant"])) / 2)


def test_cliff_keeps_the_rows_that_are_typical_of_their_class():
    path = table(id="ABCDEFGH", x="pppqqqqp", z="rrsrssrs", label="aaaabbbb")
    assert [row["_id"] for row in rows("sample", path, "--by", "cliff", "--rows", 4)] == list(
        "ABEF"
    )


@pytest.mark.parametrize("by", SAMPLERS)
def test_apply_drops_no_new_row(by):
    run("sample", BUGS, "--by", by, "-o", "few.tfss")
    run("tfidf", BUGS, "-o", "all.tfss")
    placed = rows("apply", "few.tfss", NEW_BUGS)
    assert len(placed) == len(list(csv.DictReader(NEW_BUGS.read_text().splitlines())))
    assert placed == rows("apply", "all.tfss", NEW_BUGS)


def test_identical_rows_make_one_centroid():
    assert (
        len(rows("sample", table(x=[1] * 8, label="ab" * 4), "--by", "centroids", "--rows", 6)) == 2
    )


def test_what_needs_single_labels():
    unlabelled, several = (
        corpus(["ant", "bee"], path="none.jsonl"),
        corpus(["ant", "bee"], [["a", "b"], ["a"]]),
    )
    assert (
        len(rows("sample", unlabelled, "--rows", 1))
        == len(rows("sample", several, "--rows", 1))
        == 1
    )
    assert "label" in fails("sample", unlabelled, "--by", "balanced")
    assert "one label" in fails("sample", several, "--by", "cliff")


@pytest.mark.parametrize("by", ["random", "prototypes"])
def test_rare_sets_of_labels_do_not_crowd_out_the_common_one(by):
    texts = [f"w{n} v{n % 7}" for n in range(200)]
    labels = [["common"]] * 180 + [["common", f"rare{n}"] for n in range(20)]
    assert sizes(rows("sample", corpus(texts, labels), "--by", by))["common"] >= 14


def test_a_quantity_is_not_taken_for_many_classes():
    path = table(x=[0, 1, 2, 100, 101, 102], y=[0.5, 1.5, 2.5, 3.5, 4.5, 5.5])
    assert [r["x"] for r in rows("sample", path, "--by", "prototypes", "--rows", 2)] == ["1", "101"]
    centroids = rows("sample", path, "--by", "centroids", "--rows", 2)
    assert [(r["x"], r["_label"]) for r in centroids] == [("1", "(-inf, 3]"), ("101", "(3, inf)")]


@pytest.mark.parametrize("stage", [["select", "--top", 5], ["lsi", "--dims", 2], ["discretize"]])
def test_stages_after_centroids_of_terms_place_new_text(stage):
    # With all the rows, each centroid is one document.
    made = run("sample", BUGS, "--by", "centroids", "--rows", "100%").data
    run(*stage, "-o", "fitted.tfss", stdin=made)

    def cells(found):
        return {tuple(cell[:8] for name, cell in row.items() if name != "_id") for row in found}

    assert cells(rows("apply", "fitted.tfss", BUGS)) == cells(rows("convert", "fitted.tfss"))


@pytest.mark.parametrize("by", ["centroids", "prototypes"])
def test_a_class_that_is_clustered_in_parts_keeps_its_share(by, monkeypatch):
    monkeypatch.setattr(samplers, "MAX_CLUSTERS", 4)
    kept = rows("sample", table(x=range(60), label="aab" * 20), "--by", by, "--rows", 15)
    assert sizes(kept) == {"a": 10, "b": 5}
    assert len({row["_id"] for row in kept}) == 15


def test_which_copy_of_a_row_is_kept_does_not_depend_on_the_processor():
    table(x=np.arange(3000) % 7, label=np.arange(3000) % 2)
    arguments = [*PROGRAM, "sample", "table.csv", "--to", "csv"]
    plain = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(
            np.show_config("dicts")["SIMD Extensions"].get("found", [])
        )
    }
    samples = [
        subprocess.run(arguments, env=os.environ | more, capture_output=True, check=True).stdout
        for more in ({}, plain)
    ]
    assert samples[0] == samples[1]
