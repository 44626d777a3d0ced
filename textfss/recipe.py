"""A recipe: the fitted steps that made a dataset. It travels with it, and runs on new data."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from textfss.errors import DataError

if TYPE_CHECKING:
    from textfss.dataset import Dataset


class Step:
    """A fitted step: a frozen dataclass of plain data, listed in `registry.STEPS` under `kind`."""

    kind: ClassVar[str]

    @property
    def uses_labels(self) -> bool:
        """Whether fitting it looked at the labels, so that testing on those rows would flatter."""
        return False

    def __getstate__(self) -> dict[str, Any]:
        """Without what it has cached, which may not hold in another process."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def transform(self, dataset: "Dataset") -> "Dataset":
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def explain(self) -> dict[str, str]:
        """What each column means, for a step that makes up its own."""
        return {}

    def check(self, recipe: "Recipe") -> None:
        """Raise if this step, read from a file, would not do here what it did when fitted."""

    def apply(self, dataset: "Dataset") -> "Dataset":
        result = self.transform(dataset)
        return replace(result, recipe=replace(result.recipe, steps=(*dataset.recipe.steps, self)))

    def apply_to_new(self, dataset: "Dataset") -> "Dataset":
        """Apply to data that the step was not fitted on."""
        return self.apply(dataset)


@dataclass(frozen=True)
class Dialect:
    """The options that the source was read with, for new files that are like it."""

    format: str | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    delimiter: str | None = None
    quote: str | None = None  # "" for no quoting
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Roles:
    """What the source's columns were used for, by name."""

    id: str | None = None
    label: str | None = None
    text: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    nominal: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # 0/1 columns that together are the label
    label_separator: str | None = None
    # Which labels are spellings of one class, and in which nominal columns values may be so too.
    label_match: Literal["exact", "text", "number"] = "exact"
    loose: list[str] = field(default_factory=list)
    dialect: Dialect = Dialect()

    @property
    def label_columns(self) -> list[str]:
        return self.flags or ([self.label] if self.label else [])


@dataclass(frozen=True)
class Recipe:
    roles: Roles = field(default_factory=Roles)
    classes: list[str] = field(default_factory=list)  # so that exports number them alike
    steps: tuple[Step, ...] = ()

    @property
    def reads_text(self) -> bool:
        return any(step.kind == "tokenize" for step in self.steps)

    def run(self, dataset: "Dataset") -> "Dataset":
        """Apply the steps that `dataset` has not been through yet."""
        done = dataset.recipe.steps
        if done != self.steps[: len(done)]:
            raise DataError(
                f"{dataset.name}: it was made by other steps than the fitted ones; "
                "pass the raw data instead"
            )
        for step in self.steps[len(done) :]:
            step.check(self)
            dataset = step.apply_to_new(dataset)
        return replace(dataset, recipe=self)
