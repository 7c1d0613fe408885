"""The `Minimiser` port, on SciPy's L-BFGS-B."""

from collections.abc import Sequence
from typing import Any

from council_core.domain.councils.forecast import Objective, Parameter


def minimise(objective: Objective, parameters: Sequence[Parameter]) -> list[float]:
    """Returns a local minimum. SciPy is slow to import, so only a fit loads it."""
    import numpy as np
    from scipy.optimize import Bounds, minimize

    start, reach, scale = np.array(parameters).T

    def in_steps(steps: Any) -> tuple[float, Any]:
        value, slope = objective((start + steps * scale).tolist())
        return value, slope * scale

    bounds = Bounds(-reach / scale, reach / scale)
    best = minimize(in_steps, 0 * start, method="L-BFGS-B", jac=True, bounds=bounds, tol=1e-6)
    return [float(each) for each in start + best.x * scale]
