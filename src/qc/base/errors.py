"""The errors that qc raises on purpose."""


class QcError(Exception):
    """A failure that the user can act on. The message names the cause and the remedy."""


class InputError(QcError, ValueError):
    """An argument, a setting or a file that qc cannot take as it is."""


class TreeTooLargeError(InputError):
    """A folder past the limits on what is indexed."""

    def __init__(self, root: str, why: str) -> None:
        super().__init__(
            f"{root} {why}; name a project's folder, or list what is not source in a .gitignore"
        )


class DamagedCacheError(QcError):
    """An index or model file that is broken or of another version. Its owner rebuilds it."""
