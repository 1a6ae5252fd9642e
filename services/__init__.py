"""The use cases. Each change is one transaction, and nothing here knows Discord."""
