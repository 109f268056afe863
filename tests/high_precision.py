"""An independent minimiser of Σ f_t: a log-barrier method in 90 digits, from the docstrings."""

import mpmath
import numpy as np

import dynregret as dr

mp = mpmath.MPContext()
mp.dps = 90
exact = np.vectorize(mp.mpf, otypes=[object])


def terms(losses, t, x):
    """f_t, its gradient and its Hessian."""
    identity = exact(np.eye(len(x)))
    if isinstance(losses, dr.Linear):
        return exact(losses.weights[t]) @ x, exact(losses.weights[t]), 0 * identity
    if isinstance(losses, dr.Quadratic):
        stack = losses.hessians if len(losses.hessians) else [losses.scale * np.eye(len(x))]
        hessian, away = exact(stack[t % len(stack)]), x - exact(losses.centers[t])
        return away @ hessian @ away / 2, hessian @ away, hessian
    z, y = exact(losses.features[t]), mp.mpf(losses.targets[t])
    margin = z @ x
    if isinstance(losses, dr.LogWealth):
        value, slope, bend = -mp.log(margin), -1 / margin, 1 / margin**2
    elif isinstance(losses, dr.Logistic):
        odds = mp.exp(max(-y * margin, -500))
        value, slope, bend = mp.log1p(odds), -y * odds / (1 + odds), odds / (1 + odds) ** 2
    else:
        threshold = getattr(losses, "threshold", mp.inf)
        slope = mp.mpf(max(min(margin - y, threshold), -threshold))
        value, bend = slope * (margin - y - slope / 2), int(abs(margin - y) <= threshold)
    ridge = mp.mpf(losses.ridge)
    return (
        value + ridge * (x @ x) / 2,
        z * slope + x * ridge,
        np.outer(z, z) * bend + identity * ridge,
    )


def total(losses, x):
    return [
        sum(part) for part in zip(*(terms(losses, t, x) for t in range(len(losses))), strict=True)
    ]


def barrier(domain, x):
    """Its gradient and Hessian, or None outside the domain."""
    if isinstance(domain, dr.Ball):
        away = x - exact(domain.center)
        room = mp.mpf(domain.radius) ** 2 - away @ away
        if room <= 0:
            return None
        return away * (2 / room), np.outer(away, away) * (4 / room**2) + exact(np.eye(len(x))) * (
            2 / room
        )
    is_box = isinstance(domain, dr.Box)
    below = x - exact(domain.lower) if is_box else x
    above = exact(domain.upper) - x if is_box else 0 * x + mp.inf
    if min(*below, *above) <= 0:
        return None
    return 1 / above - 1 / below, np.diag(1 / above**2 + 1 / below**2)


def minimise(losses, domain):
    """The minimizer, as exact numbers, and the least Σ f_t to within 10⁻²⁵."""
    x, basis = exact(domain.center), exact(np.eye(losses.dim))
    if isinstance(domain, dr.Simplex):
        x, basis = x / sum(x), basis[1:] - basis[0]

    def slope(point, move):
        wall = barrier(domain, point)
        return mp.inf if wall is None else (total(losses, point)[1] + wall[0] * weight) @ move

    weight = 1 + abs(total(losses, x)[0])
    while weight > 1e-26:
        weight /= 100
        for _ in range(300):
            (_, gradient, hessian), wall = total(losses, x), barrier(domain, x)
            gradient, hessian = gradient + wall[0] * weight, hessian + wall[1] * weight
            solved = mp.lu_solve((basis @ hessian @ basis.T).tolist(), (basis @ gradient).tolist())
            move = -(np.array(solved.T.tolist()[0]) @ basis)
            decline = -(gradient @ move)
            if decline < weight / 100:
                break
            low, high, share = 0, 1, mp.mpf(1)
            while not -decline / 2 <= (found := slope(x + move * share, move)) <= decline / 1e6:
                if found < 0 and share == 1:
                    break
                low, high = (share, high) if found < 0 else (low, share)
                share = (low + high) / 2 if low else high / 4
            x = x + move * share
        else:
            raise AssertionError("the reference did not converge")
    return x, total(losses, x)[0]
