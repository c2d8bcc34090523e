"""Errors whose message is written for the user."""

import errno

_DISK_TROUBLE = {
    errno.ENOSPC: "The disk is full",
    errno.EDQUOT: "Your share of the disk is full",
    errno.EROFS: "The disk is read-only",
    errno.EACCES: "You are not allowed to use this file or folder",
}


class LabError(Exception):
    """Something that the user can put right. Front ends show the message without a traceback."""


class SettingsError(LabError, ValueError):
    """A setting is unknown, out of range, or would be ignored."""

    def __init__(self, message: str, settings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.settings = settings  # that the message names, so that a form can point at them


def explained(error: BaseException) -> str:
    """The message for the user, with the disk's refusals in plain words."""
    if isinstance(error, OSError) and error.errno in _DISK_TROUBLE:
        place = f" ({error.filename})" if error.filename else ""
        return f"{_DISK_TROUBLE[error.errno]}{place}. What was saved before is not damaged."
    return str(error)


class Diverged(LabError):
    """The networks' numbers stopped being finite."""


class WorkerDied(LabError):
    """Something outside the lab killed one of its processes."""
