import pytest

from textfss.options import registry
from textfss.options.entries import Registry

REGISTRIES = {name: one for name, one in vars(registry).items() if isinstance(one, Registry)}


@pytest.mark.parametrize(
    ("kind", "name"), [(k, name) for k in REGISTRIES for name in REGISTRIES[k]]
)
def test_every_entry_loads(kind, name):
    assert callable(REGISTRIES[kind][name])


def test_a_step_is_listed_under_its_kind():
    assert [step.kind for step in registry.STEPS.values()] == list(registry.STEPS)


def test_no_two_methods_share_a_name():
    assert len(set(registry.EVALUATED)) == len(registry.EVALUATED)
