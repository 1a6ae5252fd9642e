"""One self-contained web page that tells a whole contest."""
