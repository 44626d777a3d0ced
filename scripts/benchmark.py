"""Times textfss beside its peers, and prints the figures that the docs draw on.

    TEXTFSS_DATA=path/to/data python scripts/benchmark.py [SUITE...] [--only TEXT]

It needs the `bench` extra, GNU time, the public data (docs/data.md), Weka for some rows, and 3 GB
in the work folder for generated inputs. The docs show only some of the rows: when you renew them,
keep every loss to a peer.
"""

import argparse
import compileall
import importlib
import logging
import os
import platform
import sysconfig
import tempfile
from pathlib import Path

SUITES = sorted(path.stem for path in Path(__file__).with_name("bench").glob("suites/[!_]*.py"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--only", default="", help="run only the rows whose job holds this text")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each side")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "textfss-bench"))
    arguments = parser.parse_args()
    if "TEXTFSS_DATA" not in os.environ:
        parser.error("set TEXTFSS_DATA to the folder of public data")
    # These would hold BLAS back from the processor's best instructions.
    for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
        os.environ.pop(name, None)

    logging.getLogger("textfss").setLevel(logging.ERROR)

    from bench.timing import Bench

    import textfss

    # Without bytecode scikit-learn imports three times slower, which would flatter us.
    for folder in sysconfig.get_path("purelib"), Path(textfss.__file__).parent:
        compileall.compile_dir(folder, quiet=2, workers=0)
    arguments.work.mkdir(parents=True, exist_ok=True)
    cores = len(os.sched_getaffinity(0))
    print(f"{platform.machine()}, {cores} cores, Python {platform.python_version()}")
    for name in arguments.suites or SUITES:
        print(f"\n## {name}\n")
        bench = Bench(arguments.work, arguments.runs, arguments.only)
        importlib.import_module(f"bench.suites.{name}").run(bench)


if __name__ == "__main__":
    main()
