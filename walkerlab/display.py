"""Objects that print in a line, and show their figures in a notebook."""

from importlib import import_module


class Displayed:
    def __str__(self) -> str:
        return repr(self)

    def _repr_html_(self) -> str:
        # The one call upward, and only a notebook makes it.
        return str(import_module("walkerlab.notebook").html_of(self))
