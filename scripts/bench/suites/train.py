"""Times `train` and `predict` as whole processes, beside scikit-learn and fastText."""

from bench import inputs
from bench.timing import PEER, TEXTFSS, Process


def run(bench):
    once, tenfold = (inputs.repeated(bench.work, times) for times in (1, 10))
    ours, words, bigrams = (bench.work / name for name in ("model.tfss", "1.pickle", "2.pickle"))
    peers = {
        "the baseline with bigrams": f"{PEER} linear_svm {once} 2 {bigrams}",
        "the baseline": f"{PEER} linear_svm {once} 1 {words}",
        "fastText": f"{PEER} fasttext {inputs.for_fasttext(bench.work)}",
    }
    train = f"{TEXTFSS} train {once} --save {ours}"
    bench.compare("`train`, 20 Newsgroups", train, peers)
    bench.compare("`train --top all`, 20 Newsgroups", f"{TEXTFSS} train {once} --top all")
    bench.compare("`train`, 20 Newsgroups x 10", f"{TEXTFSS} train {tenfold}")
    Process(train)()
    Process(peers["the baseline"])()
    for times, path in (1, once), (10, tenfold):
        job, peer = f"`predict`, 20 Newsgroups x {times}", f"{PEER} classify {words} {path}"
        bench.compare(job, f"{TEXTFSS} predict {ours} {path}", {"the baseline": peer})
    explain = f"{TEXTFSS} predict {ours} {tenfold} --explain 3"
    bench.compare("`predict --explain 3`, 20 Newsgroups x 10", explain)
    print(f"\nThe model takes {ours.stat().st_size / 1000:,.0f} kB.")
