"""The launcher's one kind of failure."""


class LaunchError(Exception):
    """The command could not be started."""

    def __init__(self, cause: str, fix: str, exit_code: int = 2) -> None:
        super().__init__(f"{cause}\nFix: {fix}")
        self.exit_code = exit_code
