"""Times `evaluate` and `--by joint` as whole processes, and our `Vectorizer` in this process."""

from bench import inputs
from bench.timing import PEER, TEXTFSS
from sklearn.feature_extraction.text import TfidfVectorizer

from textfss.sklearn import Vectorizer


def run(bench):
    once = inputs.repeated(bench.work, 1)
    ours = f"{TEXTFSS} evaluate {once} --by chi2 --top 10,25,50,100,200"
    peer = {"`GridSearchCV` on all cores": f"{PEER} pipeline_search {once}"}
    bench.compare("`evaluate`, 5 folds x 5 sizes, 20 Newsgroups", ours, peer)
    for times in 1, 10:
        plain = f"{TEXTFSS} reduce {inputs.repeated(bench.work, times)} --top 100"
        job = f"`reduce --by joint`, 20 Newsgroups x {times}"
        bench.compare(job, f"{plain} --by joint", {"plain `reduce`": plain})
    texts = [record["text"] for record in inputs.newsgroups()]
    peer = {"`TfidfVectorizer`": lambda: TfidfVectorizer().fit_transform(texts)}
    job = "`Vectorizer().fit_transform`, 20 Newsgroups, warm"
    bench.compare(job, lambda: Vectorizer().fit_transform(texts), peer)
