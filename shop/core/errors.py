class Refusal(Exception):  # noqa: N818 - a business outcome, not a fault
    """A business action said no. The message is for the person who asked."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
