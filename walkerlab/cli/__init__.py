"""The command line."""

import io
import sys
from collections.abc import Sequence

from walkerlab.cli.parser import build_parser
from walkerlab.errors import LabError, SettingsError, explained


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may lack the letters of a name
            stream.reconfigure(errors="backslashreplace")
    try:
        options = vars(build_parser().parse_args(arguments))
        options.pop("command")(**options)
    except (LabError, OSError) as error:
        print(f"walkerlab: {explained(error)}", file=sys.stderr)
        return 2 if isinstance(error, SettingsError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
