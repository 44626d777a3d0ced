"""The layers that docs/architecture.md describes."""

import ast
from graphlib import TopologicalSorter

from tests.support import ROOT

LAYERS = [
    *("runtime", "options", "native", "arrays", "data", "text"),
    *("io.files", "io.sheets", "io.formats"),
    *("learning", "selection", "projection", "rules", "sampling", "evaluation"),
    *("plots", "explore", "cluster", "api", "cli"),
]
LOOSE = {"textfss", "textfss.__main__", "textfss.io", "textfss.plugins", "textfss.sklearn"}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in ROOT.glob("textfss/**/*.py")
}


def imports(module):
    """Those inside functions and those for type checkers count too."""
    names = set()
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else node.module for name in members}
    return names & MODULES.keys()


def layer(module):
    found = [at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"textfss.{name}.")]
    assert found, f"{module} is in no layer"
    return found[0]


def test_a_package_imports_only_from_those_before_it():
    upward = [
        (module, other)
        for module in MODULES.keys() - LOOSE
        for other in imports(module) - {"textfss"}  # which holds the version
        if layer(other) > layer(module)
    ]
    assert not upward


def test_there_is_no_import_cycle():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) == MODULES.keys()


def test_every_package_says_what_its_job_is():
    folders = {path.parent for path in ROOT.glob("textfss/**/*.py")}
    names = (".".join(folder.relative_to(ROOT).parts) for folder in folders)
    assert not [name for name in names if not ast.get_docstring(MODULES[name])]


def test_each_folder_of_tests_mirrors_a_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/**/test_*.py")}
    assert not [name for name in folders if not (ROOT / "textfss" / name / "__init__.py").exists()]
