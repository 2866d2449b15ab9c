"""Failures that users are told about. A message is one line: the thing, the cause, the next step."""


class BridgeError(Exception):
    """The work failed, or was only partly done."""

    exit_code = 1


class UsageError(BridgeError):
    """The request cannot be right as it was given."""

    exit_code = 2


class SettingsError(UsageError):
    """A settings or mappings file is wrong."""


class NotFoundError(BridgeError):
    """No fact, entity or decision goes by that id or name."""


class StoreError(BridgeError):
    """The store cannot be read or written."""


class ModelError(BridgeError):
    """The model gave no usable answer."""


class TriliumError(BridgeError):
    """Trilium did not do what was asked."""
