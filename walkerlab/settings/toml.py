"""The small TOML files in which people write studies and assignments."""

import json
import tomllib
from collections.abc import Mapping
from typing import Any

from walkerlab.errors import SettingsError

MAX_FILE_KB = 100


def parse_toml(data: bytes, file_name: str, kind: str) -> dict[str, Any]:
    if len(data) > MAX_FILE_KB * 1024:
        raise SettingsError(f"{file_name} is over {MAX_FILE_KB} KB, the most for {kind}.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise SettingsError(f"{file_name} must be text, saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file_name} is not valid TOML: {error}.") from None


def toml_lines(table: Mapping[str, Any]) -> list[str]:
    # JSON spells text, numbers and lists as TOML does.
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
