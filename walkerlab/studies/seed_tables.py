"""Shipped results that are only a table, as their runs would take too much room.

A table has a row for each setting and seed: `setting`, `seed` and what was measured.
"""

from functools import cache

import pandas as pd

from walkerlab.paths import SEED_TABLES
from walkerlab.studies.study import Study


@cache
def read_table(name: str) -> pd.DataFrame:
    return pd.read_csv(SEED_TABLES / f"{name}.csv", dtype={"study": str})


def write_table(study: Study, table: pd.DataFrame) -> None:
    """With the study's id, by which a test notices that its settings have changed since."""
    file = SEED_TABLES / f"{study.name}.csv"
    table.round(3).assign(study=study.id).to_csv(file, index=False, lineterminator="\n")
