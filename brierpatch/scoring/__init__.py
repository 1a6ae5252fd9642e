"""From forecasts to standings: one forecast, one question, then the whole board."""
