"""The one error that is meant for people to read."""


class Refusal(Exception):
    """A request that cannot be met. The message is plain text that names the cause."""
