"""What people type: numbers, forecasts, times, time zones and weekly slots."""
