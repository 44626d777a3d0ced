"""Repeats four published experiments with textfss's commands, and prints docs/papers.md's tables.

    TEXTFSS_DATA=path/to/data python scripts/papers.py [--repeats N] [EXPERIMENT...]

The commands run in this process, only to save starting thousands of others. Their CSV reports have
6 significant digits, and the tables here show 3 at most.
"""

import argparse
import csv
import os
import random
import tempfile
from collections import Counter
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from statistics import mean, median

from textfss.cli.main import main as textfss

METHODS = ["none", "infogain", "relieff", "consistency", "pca", "cfs", "wrapper"]
# Hall and Holmes (2003): the accuracy of naive Bayes after each of METHODS.
HALL_AND_HOLMES = """
anneal 86.51 87.06 89.17 89.71 90.65 87.16 92.91
breast-cancer 73.12 72.84 70.99 71.79 73.54 73.01 72.28
credit-g 74.98 74.36 74.49 74.06 73.30 74.33 74.35
diabetes 75.73 76.24 75.95 75.64 74.42 76.19 76.12
horse-colic 78.28 83.20 82.58 82.77 78.56 83.01 82.61
heart-c 83.83 82.54 82.12 82.28 81.85 82.64 82.68
heart-statlog 84.37 85.11 86.00 83.48 82.07 85.07 85.00
ionosphere 82.60 88.78 89.52 89.95 90.72 89.75 91.28
labor 93.93 89.17 90.97 92.00 89.77 89.20 85.77
lymph 83.24 82.63 81.47 82.55 79.67 82.35 84.11
segment 80.10 87.17 86.97 85.98 90.03 89.03 89.57
soybean 92.90 92.43 92.56 92.81 90.93 92.46 92.64
vote 90.19 95.63 95.33 95.82 92.32 95.63 95.93
zoo 95.04 94.34 93.37 93.85 93.86 93.94 94.34
"""
# Menzies and Marcus (2008): F for severity 3, with 100 terms and with 3.
PITS = {
    "A": (0.71, 0.68),
    "B": (0.72, 0.71),
    "C": (0.92, 0.79),
    "D": (0.99, 0.98),
    "E": (0.8, 0.79),
}
PITS_OPTIONS = "--text Subject,Description --label Severity --encoding latin-1"
DEFECTS = {  # each set's column of sizes
    **dict.fromkeys(["cm1", "kc1", "kc2", "pc1"], "loc"),
    **dict.fromkeys(["kc3", "mw1"], "LOC_TOTAL"),
    **dict.fromkeys(["ar3", "ar4", "ar5"], "total_loc"),
}
FARAH = {"iris.arff": "", "crabs.csv": "--label sp --ignore sex", "fgl.csv": "", "Pima.te.csv": ""}


def report(*parts):
    """Runs a command, given as paths and strings of options, and returns its rows."""
    words = [
        word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])
    ]
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(StringIO()) as said:
        output = Path(folder, "output.csv")
        if textfss([*words, "-o", str(output)]):
            raise SystemExit(said.getvalue())
        with open(output, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


def show(*cells, header=False):
    print(
        "| " + " | ".join(map(str, cells)) + " |" + ("\n" + "|---" * len(cells) + "|") * header,
        flush=True,
    )


def write_rows(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def hall_and_holmes(data, repeats, work):
    show("ours (theirs)", *METHODS, header=True)
    differences = []
    for name, *published in map(str.split, HALL_AND_HOLMES.strip().splitlines()):
        options = f"--by {','.join(METHODS)} --top auto --folds 10 --repeats {repeats} --jobs 1"
        rows = report("evaluate --textbook", data / f"tables/{name}.arff", options)[1:]
        pairs = [
            (100 * float(r["accuracy"]), float(p)) for r, p in zip(rows, published, strict=True)
        ]
        differences.append([abs(ours - theirs) for ours, theirs in pairs])
        show(name, *(f"{ours:.1f} ({theirs:.1f})" for ours, theirs in pairs))
    show("mean difference", *(f"{mean(column):.2f}" for column in zip(*differences, strict=True)))
    print(f"\nMean difference over the table: {mean(map(mean, differences)):.2f} points.")


def menzies_and_marcus(data, repeats, work):
    show("project", "100 terms: ours (theirs)", "3 terms: ours (theirs)", header=True)
    for name, published in PITS.items():
        options = "--textbook --stemmer porter --vocab 100 --top 100,3 --learner ripper"
        options += f" --folds 10 --repeats {repeats}"
        rows = report("evaluate --per-class", data / f"text/pits{name}.csv", PITS_OPTIONS, options)
        ours = [
            float(row["f1"]) for row in rows if (row["method"], row["class"]) == ("infogain", "3")
        ]
        show(name, *(f"{a:.2f} ({b:.2f})" for a, b in zip(ours, published, strict=True)))


def farah(data, repeats, work):
    tables = [
        report("compare --textbook", data / f"tables/{name}", options)
        for name, options in FARAH.items()
    ]
    show(
        "Spearman (accuracy of its pick)",
        *(Path(name).stem for name in FARAH),
        "mean Spearman",
        header=True,
    )
    for rows in zip(*tables, strict=True):
        cells = (f"{float(r['spearman']):.2f} ({100 * float(r['accuracy']):.1f})" for r in rows)
        show(rows[0]["criterion"], *cells, f"{mean(float(r['spearman']) for r in rows):.2f}")


def inspection_area(rows):
    """Returns the area under the defects found against the lines read, smallest module first.

    Each row is a module's lines, whether it has a defect, and whether it is read.
    """
    area, found = 0.0, 0
    for lines, faulty, _ in sorted((row for row in rows if row[2]), key=lambda row: row[0]):
        area += lines * (found + faulty / 2)
        found += faulty
    return area + found * sum(lines for lines, _, read in rows if not read)


def which_fold(train, test, size, target, work):
    """Returns the areas of WHICH and of reading everything, as percentages of an oracle's."""
    model = work / "model.tfss"
    options = f"--by which --bins 4 --effort {size} --target {target} --save"
    report("rules --textbook", write_rows(work / "train.csv", train), options, model)
    flagged = report("predict", model, write_rows(work / "test.csv", test))
    modules = [(float(row[size]), row["_label"] == target) for row in test]
    choices = [row["predicted"] == target for row in flagged], [True] * len(test)
    oracle = inspection_area([(lines, faulty, faulty) for lines, faulty in modules])
    plans = ([(*m, read) for m, read in zip(modules, flags, strict=True)] for flags in choices)
    return [100 * inspection_area(rows) / oracle for rows in plans]


def which(data, repeats, work):
    show("median", "WHICH", "smallest first", header=True)
    scores = {}
    for name, size in DEFECTS.items():
        rows = report("convert", data / f"tables/{name}.arff")
        target = Counter(row["_label"] for row in rows).most_common()[-1][0]
        for repeat in range(repeats):
            random.Random(repeat).shuffle(rows)
            dealt = sorted(rows, key=lambda row: row["_label"])
            for fold in range(3):
                train = [row for at, row in enumerate(dealt) if at % 3 != fold]
                test = random.Random(repeat).sample(dealt[fold::3], len(dealt[fold::3]))
                scores.setdefault(name, []).append(which_fold(train, test, size, target, work))
    scores["all"] = [pair for pairs in scores.values() for pair in pairs]
    for name, pairs in scores.items():
        show(name, *(f"{median(column):.1f}" for column in zip(*pairs, strict=True)))


def drift(data, repeats, work):
    """Compares shuffled folds with a test on the last fifth of the reports. No paper has this."""
    rows = report("convert", data / "text/pitsA.csv", PITS_OPTIONS)
    for number, row in enumerate(rows):
        row["part"] = "train" if number < 0.8 * len(rows) else "test"
    path = write_rows(work / "pitsA.csv", rows)
    show("pitsA, 100 terms, logistic", "accuracy", header=True)
    for name, options in ("shuffled folds", "--ignore part"), ("the last fifth", "--split part"):
        row = report("evaluate --top 100 --learner logistic", path, options)[-1]
        show(name, f"{100 * float(row['accuracy']):.1f}")


EXPERIMENTS = {
    run.__name__: run for run in (hall_and_holmes, menzies_and_marcus, farah, which, drift)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("experiments", nargs="*", metavar="EXPERIMENT", help=", ".join(EXPERIMENTS))
    parser.add_argument("--repeats", type=int, default=10, help="of each cross-validation")
    arguments = parser.parse_args()
    if "TEXTFSS_DATA" not in os.environ:
        parser.error("set TEXTFSS_DATA to the folder of public data")
    for name in arguments.experiments or EXPERIMENTS:
        print(f"\n## {name}\n")
        with tempfile.TemporaryDirectory() as work:
            EXPERIMENTS[name](Path(os.environ["TEXTFSS_DATA"]), arguments.repeats, Path(work))


if __name__ == "__main__":
    main()
