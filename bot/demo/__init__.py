"""The real bot in a simulated Discord, with simulated members."""
