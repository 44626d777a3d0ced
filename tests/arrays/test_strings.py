import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from textfss.arrays.interning import StringTable
from textfss.arrays.offsets import ranges
from textfss.arrays.strings import StringList, string_array, take_strings

# These differ only in their ends, which lie near the sizes of a machine word and of a key.
LOOK_ALIKES = st.builds(
    lambda length, end: "a" * length + end,
    st.sampled_from([0, 7, 8, 15, 16, 22, 23, 24, 31, 32, 70]),
    st.text("ab\0", max_size=2),
)
STRINGS = st.lists(LOOK_ALIKES | st.text(max_size=30), max_size=40)


def sliced(strings):
    return string_array(["before", *strings, "after"])[1:-1]


def spans(strings):
    encoded = [string.encode() for string in strings]
    lengths = np.array([len(part) for part in encoded], int)
    ends = np.cumsum(lengths + 1) - 1
    bounds = np.stack([ends - lengths, ends], axis=1).astype(np.int32).reshape(-1)
    return np.frombuffer(b" ".join(encoded), np.uint8), bounds


def check_against_a_dict(steps):
    table, numbers = StringTable(), {}
    for action, strings in steps:
        if action == "find":
            assert table.find(sliced(strings)).tolist() == [numbers.get(s, -1) for s in strings]
        else:
            found = (
                table.add(sliced(strings)) if action == "add" else table.add_spans(*spans(strings))
            )
            assert found.tolist() == [numbers.setdefault(s, len(numbers)) for s in strings]
        assert table.view().to_pylist() == list(numbers)


@given(st.lists(st.tuples(st.sampled_from(["add", "spans", "find"]), STRINGS), max_size=6))
def test_table_equals_a_dict(steps):
    check_against_a_dict(steps)


def test_table_grows():
    numbers = np.random.default_rng(0).integers(0, 60_000, (3, 40_000))
    first, second, third = (["x" * (n % 40) + str(n) for n in row] for row in numbers.tolist())
    check_against_a_dict([("add", [*first, "y" * 3_000_000]), ("spans", second), ("find", third)])


@given(STRINGS.filter(len), st.data())
def test_take_equals_indexing(strings, data):
    chosen = data.draw(st.lists(st.integers(0, len(strings) - 1)))
    taken = take_strings(sliced(strings), np.array(chosen, np.int32))
    assert taken.to_pylist() == [strings[at] for at in chosen]


@given(st.lists(STRINGS, max_size=4))
def test_list_views_outlive_growth(parts):
    strings, views = StringList(), []
    for part in [*parts, ["z" * 100_000]]:
        strings.extend(sliced(part))
        views.append(strings.view())
    for count, view in enumerate(views[:-1], 1):
        assert view.equals(pa.array([s for part in parts[:count] for s in part], pa.string()))


def test_ranges():
    assert ranges(np.array([5, 9, 0]), np.array([2, 0, 3])).tolist() == [5, 6, 0, 1, 2]
