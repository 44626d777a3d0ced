"""Runs Weka from where Debian installs it."""

from bench.inputs import made_once
from bench.timing import TEXTFSS, Process

JAVA = "java -Xmx6g -cp /usr/share/java/weka.jar"


@made_once("weka-{0.stem}.arff")
def as_arff(path, source):
    """Converts a table to ARFF without its id, which Weka's learners refuse."""
    remove = "weka.filters.unsupervised.attribute.Remove -R 1"
    Process(f"{TEXTFSS} convert {source} -o {path}.arff")()
    Process(f"{JAVA} {remove} -i {path}.arff -o {path} && rm {path}.arff")()
