"""A figure beside its target, in the one form that `python -m benchmarks` collects."""


def at_least(what: str, figure: float, target: float, unit: str = "×") -> None:
    """Print a figure that should reach `target`."""
    _report(figure >= target, what, figure, f"at least {target:g}", unit)


def at_most(what: str, figure: float, target: float, unit: str = "×") -> None:
    """Print a figure that should not pass `target`."""
    _report(figure <= target, what, figure, f"at most {target:g}", unit)


def _report(is_met: bool, what: str, figure: float, target: str, unit: str) -> None:
    shown = f"{figure:,.{0 if figure >= 100 else 1 if figure >= 10 else 2}f}"
    print(f"{'met' if is_met else 'MISSED':7}{what}: {shown}{unit} (target: {target}{unit})")
