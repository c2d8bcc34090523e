"""Text, tables and progress bars in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table

if TYPE_CHECKING:
    import pandas as pd


def console(stderr: bool = False) -> Console:
    """Names are the user's text, never markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar() -> Iterator[Callable[..., None]]:
    errors = console(stderr=True)
    columns = (BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
    with Progress(
        *columns,
        console=errors,
        transient=True,
        refresh_per_second=4,
        disable=not errors.is_terminal,
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, text="": bar.update(task, completed=share, description=text)


def print_table(frame: "pd.DataFrame") -> None:
    table = Table(*frame.columns, box=None)
    for column in table.columns:
        column.overflow = "fold"
    for row in frame.astype(str).itertuples(index=False):
        table.add_row(*row)
    console().print(table)
