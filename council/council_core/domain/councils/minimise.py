"""L-BFGS on plain lists, because the core has no NumPy."""

from collections import deque
from collections.abc import Callable, Sequence
from operator import mul

Objective = Callable[[Sequence[float]], tuple[float, list[float]]]
"""Gives the value and the gradient at a point."""

_MAX_STEPS = 100
_MEMORY = 8
_CLOSE_ENOUGH = 1e-3


def minimise(
    objective: Objective, start: Sequence[float], stiffness: Sequence[float]
) -> list[float]:
    """Find a local minimum. `stiffness` is a rough second derivative for each coordinate."""
    point = list(start)
    value, slope = objective(point)
    history: deque[tuple[list[float], list[float]]] = deque(maxlen=_MEMORY)
    for _ in range(_MAX_STEPS):
        uphill = _newton_direction(slope, history, stiffness)
        promised = _dot(slope, uphill)
        if promised < _CLOSE_ENOUGH:
            break
        # No coordinate moves by more than 1 in a step, so exponentials cannot overflow.
        longest = min(1, 1 / max(map(abs, uphill)))
        for halvings in range(30):
            length = longest * 0.5**halvings
            trial = _add(point, -length, uphill)
            trial_value, trial_slope = objective(trial)
            if trial_value <= value - 1e-4 * length * promised:
                break
        else:
            break
        moved, bent = _add(trial, -1, point), _add(trial_slope, -1, slope)
        if _dot(moved, bent) > 1e-12:
            history.append((moved, bent))
        point, value, slope = trial, trial_value, trial_slope
    return point


def _newton_direction(
    slope: list[float],
    history: deque[tuple[list[float], list[float]]],
    stiffness: Sequence[float],
) -> list[float]:
    direction, amounts = slope, []
    for moved, bent in reversed(history):
        amounts.append(_dot(moved, direction) / _dot(moved, bent))
        direction = _add(direction, -amounts[-1], bent)
    direction = [part / stiff for part, stiff in zip(direction, stiffness, strict=True)]
    for (moved, bent), amount in zip(history, reversed(amounts), strict=True):
        direction = _add(direction, amount - _dot(bent, direction) / _dot(moved, bent), moved)
    return direction


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return float(sum(map(mul, left, right)))


def _add(left: Sequence[float], times: float, right: Sequence[float]) -> list[float]:
    return [a + times * b for a, b in zip(left, right, strict=True)]
