"""Errors whose message is written for the user."""


class LabError(Exception):
    """Something that the user can put right. Front ends show the message without a traceback."""


class SettingsError(LabError, ValueError):
    """A setting is unknown, out of range, or would be ignored."""


class Diverged(LabError):
    """The networks' numbers stopped being finite."""
