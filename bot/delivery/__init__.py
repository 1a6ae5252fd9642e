"""Getting posts and card edits to Discord, once each and in order."""
