"""Seeded checks of the incentive audits. Every member here is simulated, except in `acx`."""
