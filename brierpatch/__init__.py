"""The pure library: records, parsing, scoring, incentives, sheets and reports."""
