"""What the standings say beyond the board: checks, luck, profiles and calibration."""
