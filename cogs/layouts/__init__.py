"""How each message looks. A layout turns the data of a use case into a `Page`, with no I/O."""
