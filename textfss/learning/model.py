"""Define what every saved classifier offers, and cut its recipe down to what it needs."""

from dataclasses import dataclass, field, replace

from textfss.arrays.sparse import Matrix
from textfss.data.columns import Columns, positions
from textfss.data.dataset import Dataset, Step
from textfss.data.report import Report
from textfss.learning.discretize import Discretize
from textfss.native import Array
from textfss.runtime.errors import DataError
from textfss.text.tfidf import Tfidf


@dataclass(frozen=True)
class Rows:
    """These are new rows, on the columns that a model reads."""

    columns: Columns
    cells: Matrix  # for terms, their counts
    # For some nominal columns, this masks the rows whose value is missing only as it is new.
    unseen: dict[int, Array] = field(default_factory=dict)

    def __getitem__(self, part: slice) -> "Rows":
        unseen = {column: mask[part] for column, mask in self.unseen.items()}
        return Rows(self.columns, self.cells[part], unseen)


class Model(Step):
    """A model is the last step of a recipe that `predict` can run."""

    finds_its_columns = True
    multilabel = False  # whether it predicts a list of classes for each row

    @property
    def uses_labels(self) -> bool:
        return True

    @property
    def sides(self) -> tuple[str, str] | None:
        """Return the target and the name of the rest, if the model sets one against the other."""
        raise NotImplementedError

    @property
    def outcomes(self) -> list[str]:
        """Return the classes that the model gives probabilities to."""
        raise NotImplementedError

    @property
    def missing_is_value(self) -> list[str]:
        """Name the columns in which a missing value counts for something."""
        raise NotImplementedError

    def reads(self, columns: Columns) -> bool:
        """Tell whether these are the very columns that the model was fitted on."""
        raise NotImplementedError

    @property
    def cells_per_row(self) -> int:
        """Return about how many numbers the model holds for a row while it predicts."""
        raise NotImplementedError

    def predict(self, rows: Rows, target: str | None, explain: int) -> Report:
        """Report `predicted`, `probability` and more. An empty `label` holds its place."""
        raise NotImplementedError

    def saved(self, dataset: Dataset) -> Dataset:
        """Return a dataset that has no rows, and a recipe without the terms that go unused."""
        fitted = replace(self.apply(replace(dataset, batches=[])), batches=[])
        return narrowed(fitted) if fitted.columns.terms else fitted


def is_model(dataset: Dataset) -> bool:
    return any(isinstance(step, Model) for step in dataset.recipe.steps[-1:])


def model_of(fitted: Dataset) -> Model:
    steps = fitted.recipe.steps
    if not steps or not isinstance(steps[-1], Model):
        raise DataError(
            f"{fitted.name}: it holds no classifier; train, rules and nomogram make one, "
            "with --save"
        )
    if not steps[-1].reads(fitted.columns):  # Kernels would take a cell for a position.
        raise DataError(f"{fitted.name}: it is damaged; its model does not fit its columns")
    return steps[-1]


def narrowed(fitted: Dataset) -> Dataset:
    """A recipe that works column by column needs only the columns that its model reads."""
    *earlier, model = fitted.recipe.steps
    steps, columns, cut = list[Step](), fitted.columns, list[Step]()
    for step in earlier:
        if isinstance(step, Tfidf) and columns.terms:
            cut = [Tfidf(columns, [], is_whole=False)]
        elif isinstance(step, Discretize) and not fitted.recipe.reads_text:
            used = [at for at in positions(step.columns.names, columns.names) if at is not None]
            cuts = [step.cuts[at] for at in used]
            steps.append(replace(step, columns=step.columns.take(used), cuts=cuts))
        elif step.kind in ("tokenize", "best", "ranges", "sample"):
            steps.append(step)
        elif step.kind != "select":
            return fitted
    if columns.terms and not cut:  # The terms came without their text.
        return fitted
    return replace(fitted, recipe=replace(fitted.recipe, steps=(*steps, *cut, model)))
