"""Who may come in to a shared server, and what each visitor may do there."""

import hashlib
import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass
from typing import Any

import psutil

from walkerlab.errors import LabError
from walkerlab.runs.names import checked_name
from walkerlab.runs.run import Run

# For each visitor but the host.
MAX_JOBS, MAX_JOB_MINUTES, MAX_QUEUED_MINUTES, MAX_JOB_GB = 3, 10, 15, 1.5
MAX_IMPORTED_MB = 200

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

    @property
    def import_terms(self) -> dict[str, Any]:
        """What the host imports is the class's work, and is not credited to the host."""
        if self.is_host:
            return {"owner": self.key}
        return self.labels | {"quota_mb": MAX_IMPORTED_MB}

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
        self._left: set[str] = set()

    @property
    def notice(self) -> str:
        return (
            f"  Passcode:  {self.class_code}\n  Host code: {self.host_code} (keep it to yourself)"
        )

    def admit(self, token: str, code: str, name: str) -> str:
        """Returns the token for the browser to keep: its old one, if that is still its alone."""
        is_host = _same(code, self.host_code)
        if not is_host and not _same(code, self.class_code):
            raise LabError("That is not the passcode.")
        name = checked_name(name.strip())
        if (inside := self.visitor(token)) and (inside.name, inside.is_host) != (name, is_host):
            self.leave(token)
        if self.has_left(token) or not re.fullmatch("[0-9a-f]{32}", token):
            token = new_token()
        # Only a digest of the token goes into runs, so reading one does not give it away.
        key = hashlib.sha256((f"host {token}" if is_host else token).encode()).hexdigest()[:24]
        self._inside[token] = Visitor(name, key, is_host)
        return token

    def visitor(self, token: str) -> Visitor | None:
        return self._inside.get(token)

    def leave(self, token: str) -> None:
        """The token is of no use from now on, in any tab."""
        self._inside.pop(token, None)
        self._left.add(token)

    def has_left(self, token: str) -> bool:
        return token in self._left


def new_token() -> str:
    return secrets.token_hex(16)


def server_addresses(address: str | None, port: int, base_path: str, tls: object) -> list[str]:
    """What to type into a browser to reach a server with these options."""
    hosts = [address]
    if address in (None, "", "0.0.0.0", "::"):
        cards = [card for cards in psutil.net_if_addrs().values() for card in cards]
        found = [card.address for card in cards if card.family == socket.AF_INET]
        hosts = [host for host in found if not is_loopback(host)] or ["127.0.0.1"]
    scheme, path = "https" if tls else "http", f"/{base_path.strip('/')}".removesuffix("/")
    return [f"{scheme}://{f'[{h}]' if ':' in str(h) else h}:{port}{path}" for h in hosts]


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
