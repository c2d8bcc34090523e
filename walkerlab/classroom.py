"""Who may come in to a shared server, and what each visitor may do there."""

import hashlib
import ipaddress
import os
import secrets
from dataclasses import dataclass
from typing import Any

from walkerlab.errors import LabError
from walkerlab.runs.names import checked_name
from walkerlab.runs.run import Run

# For each visitor but the host.
MAX_JOBS, MAX_JOB_MINUTES, MAX_QUEUED_MINUTES, MAX_JOB_GB = 3, 10, 15, 1.5

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on a projector
SHORTEST_CODE = 6


@dataclass(frozen=True)
class Visitor:
    name: str = ""
    key: str | None = None
    is_host: bool = True

    @property
    def labels(self) -> dict[str, Any]:
        """What marks a new run as this visitor's."""
        return {"author": self.name, "owner": self.key}

    def may_change(self, owner: str | None) -> bool:
        return self.is_host or owner == self.key

    def check_may_change(self, run: Run) -> None:
        if not self.may_change(run.identity.owner):
            raise LabError(f"Only its owner or the host can change {run.name}.")


HOST = Visitor()  # everybody, on a server that is not shared


class Door:
    """Lets in a browser, known by the random token in its cookie, that gives one of two codes."""

    def __init__(self) -> None:
        self.class_code = _code("WALKERLAB_PASSCODE", groups=2)
        self.host_code = _code("WALKERLAB_HOST_CODE", groups=3)
        if _same(self.class_code, self.host_code):
            raise LabError("WALKERLAB_PASSCODE and WALKERLAB_HOST_CODE must differ.")
        self._inside: dict[str, Visitor] = {}

    @property
    def notice(self) -> str:
        return (
            f"  Passcode:  {self.class_code}\n  Host code: {self.host_code} (keep it to yourself)"
        )

    def admit(self, token: str, code: str, name: str) -> Visitor:
        is_host = _same(code, self.host_code)
        if not is_host and not _same(code, self.class_code):
            raise LabError("That is not the passcode.")
        # Only a digest of the token goes into runs, so reading one does not give it away.
        key = hashlib.sha256(token.encode()).hexdigest()[:24]
        self._inside[token] = Visitor(checked_name(name.strip()), key, is_host)
        return self._inside[token]

    def visitor(self, token: str) -> Visitor | None:
        return self._inside.get(token)

    def leave(self, token: str) -> None:
        self._inside.pop(token, None)


def is_loopback(address: str | None) -> bool:
    """Whether a server that listens on this address is out of other machines' reach."""
    try:
        return ipaddress.ip_address(address or "0.0.0.0").is_loopback
    except ValueError:
        return address == "localhost"


def _code(variable: str, groups: int) -> str:
    """The variable's value, which is drawn at random if it has none."""
    drawn = "-".join("".join(secrets.choice(CODE_LETTERS) for _ in range(4)) for _ in range(groups))
    code = os.environ[variable] = os.environ.get(variable) or drawn
    if len(_bare(code)) < SHORTEST_CODE:
        raise LabError(f"{variable} must have at least {SHORTEST_CODE} letters or digits.")
    return code


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code)).casefold()


def _same(typed: str, code: str) -> bool:
    return secrets.compare_digest(_bare(typed).encode(), _bare(code).encode())
