class Refusal(Exception):  # noqa: N818 - a business outcome, not a fault
    """A business action said no. The message is for the person who asked."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class TooFast(Refusal):
    """The caller is past a rate limit."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__("throttled", message)
        self.retry_after = retry_after
