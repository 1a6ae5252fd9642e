"""The one error that is meant for people to read."""


class Refusal(Exception):
    """A request that cannot be met. The message is plain text that names the cause."""

    def __reduce__(self) -> tuple[type["Refusal"], tuple[str]]:
        """Leave a worker process as its message: a subclass's own arguments would not unpickle."""
        return Refusal, (str(self),)
