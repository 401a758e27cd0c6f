"""How sure a share of verdicts is."""

from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share of `count` cases. With none, it is all of 0 to 1."""
    return _low(share, count), 1 - _low(1 - share, count)


def _low(share: float, count: int) -> float:
    if not (hits := share * count):
        return 0.0
    return float(hits + Z**2 / 2 - Z * (hits * (1 - share) + Z**2 / 4) ** 0.5) / (count + Z**2)
