"""The process: command line, Discord client, scheduler, delivery of posts and the demo."""
