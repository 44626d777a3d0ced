"""What the commands that find new axes share."""

from typing import TYPE_CHECKING, Any

from textfss.cli.job import Job
from textfss.options.registry import PROJECTIONS

if TYPE_CHECKING:
    from textfss.text.passes import TextOptions


def project(job: Job, by: str, text: "TextOptions", plot: str | None, **options: Any) -> None:
    draw = job.output.open_plot(plot)
    placed = PROJECTIONS[by](job.input.read_columns(text), seed=job.seed, **options)
    draw("map", placed, job.seed)
    job.output.write_dataset(placed)
