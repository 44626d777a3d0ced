import subprocess
import sys

import pytest

from tests.cli.support import shell
from tests.support import run
from textfss import __version__


def test_help_imports_no_heavy_library():
    script = """
import sys
from textfss.cli.main import main, program
for arguments in [[], *([name] for name in program.list_commands(None))]:
    assert main([*arguments, "--help"]) == 0
assert not {"numpy", "pyarrow", "numba", "scipy", "regex"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


def test_version_and_no_arguments():
    assert run("--version").out == f"textfss {__version__}\n"
    assert "reduce" in run(status=2).err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tok", "tokenize"),
        ("reduce --matr", "--matrix"),
        ("reduce --keep absent.txt --language fre", "french"),
        ("tokenize --strip html,u", "html,urls"),
    ],
)
def test_bash_completes(typed, offered):
    result = shell(f"""
    source <(textfss completion bash)
    COMP_WORDS=(textfss {typed}) COMP_CWORD={len(typed.split())}
    _textfss_completion textfss
    echo "${{COMPREPLY[@]}}"
    """)
    assert result.stdout == offered + "\n", result.stderr


@pytest.mark.parametrize("name", ["zsh", "fish"])
def test_other_shells_get_a_script(name):
    assert f"_TEXTFSS_COMPLETE={name}_complete" in run("completion", name).out
