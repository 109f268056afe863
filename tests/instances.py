"""Seeded problems of every built-in kind, and plain NumPy references for the library."""

import numpy as np

import dynregret as dr

DOMAINS = ("ball", "box", "simplex")
LOSSES = (
    "linear", "isotropic", "shared", "varying", "singular", "squared", "squared-ridge", "huber",
    "huber-ridge", "logistic", "logistic-ridge", "log-wealth",
)  # fmt: skip
STRONGLY_CONVEX = ("isotropic", "shared", "varying", "squared-ridge", "huber-ridge")
SCALABLE = tuple(kind for kind in LOSSES if not kind.startswith("log"))


def make_domain(kind, dim, rng, center=0.0, size=1.0):
    if kind == "simplex":
        return dr.Simplex().sized(dim)
    middle = center * rng.uniform(0.8, 1.2, dim)
    if kind == "ball":
        return dr.Ball(size * rng.uniform(0.5, 1.5), middle)
    half = size * rng.uniform(0.3, 1.5, dim)
    if kind == "flat-box":
        half[0] = 0.0
    return dr.Box(middle - half * (kind != "point"), middle + half * (kind != "point"))


def rotated(eigenvalues, rng):
    axes = np.linalg.qr(rng.normal(size=(len(eigenvalues),) * 2))[0]
    return axes * eigenvalues @ axes.T


def make_losses(kind, rounds, domain, rng, pace=1.0, reach=1.0, scale=1.0, offset=0.0):
    """Data that take steps of about `pace` a round, and lie about `reach` from the domain."""
    dim, root = len(domain.center), np.sqrt(scale)

    def walk(*shape):
        steps = pace * rng.normal(size=(rounds, *shape))
        return rng.normal(size=shape) + (steps if pace >= 1 else steps.cumsum(axis=0))

    if kind == "linear":
        return dr.Linear(scale * walk(dim))
    if kind == "log-wealth":
        relatives = np.exp(0.5 * walk(dim))
        return dr.LogWealth(relatives / max(1, relatives.max() / 3))  # or they look like prices
    if kind in ("isotropic", "shared", "varying", "singular"):
        centers = domain.center + reach * walk(dim)
        if kind in ("isotropic", "shared"):
            hessian = 2.0 if kind == "isotropic" else rotated(rng.uniform(1, 5, dim), rng)
        else:
            factors = walk(dim, max(1, dim - 1))
            hessian = factors @ factors.transpose(0, 2, 1) / dim + (kind == "varying") * np.eye(dim)
        return dr.Quadratic(centers, scale * hessian, offset)
    features, ridge = walk(dim), 0.5 * kind.endswith("ridge")
    if kind.startswith("logistic"):
        flips = rng.random(rounds) < min(pace, 0.5)
        return dr.Logistic(reach * features, np.where(flips, -1, 1), ridge * reach**2)
    targets = features @ domain.center + reach * walk()
    if kind.startswith("squared"):
        return dr.Squared(root * features, root * targets, scale * ridge)
    return dr.Huber(root * features, root * targets, root * 0.7, scale * ridge)


def make_problem(loss, domain, dim, rounds, seed=0, center=0.0, size=1.0, solver="auto", **options):
    rng = np.random.default_rng(seed)
    if loss == "log-wealth":  # it needs a domain in the positive orthant
        center = max(center, 2 * size)
    region = make_domain(domain, dim, rng, center, size)
    return dr.Problem(make_losses(loss, rounds, region, rng, **options), region, solver)


def flip(far, rounds=1000):
    """(x ∓ far)²/2 on [−1, 1] with alternating sign; the first minimizer is 1."""
    return dr.Problem(dr.Quadratic(far * (-1.0) ** np.arange(rounds)), dr.Box(-1, 1))


def bowl(rounds):
    """x²/2 on [−1, 1] in every round."""
    return dr.Problem(dr.Quadratic(np.zeros(rounds)), dr.Box(-1, 1))


def project(domain, points):
    """The projection of each row."""
    if isinstance(domain, dr.Box):
        return np.clip(points, domain.lower, domain.upper)
    if isinstance(domain, dr.Ball):
        away = points - domain.center
        lengths = np.linalg.norm(away, axis=1, keepdims=True)
        return domain.center + away * (domain.radius / np.maximum(lengths, domain.radius))
    sums = np.cumsum(-np.sort(-points, axis=1), axis=1)
    level = ((sums - 1) / np.arange(1, points.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.maximum(points - level, 0)


def random_points(domain, count, rng):
    """Points inside the domain and on faces of every dimension."""
    spread = domain.diameter * 10 ** rng.uniform(-1.2, 1, (count, 1))
    return project(domain, domain.center + spread * rng.normal(size=(count, len(domain.center))))


def reference(losses, t, points):
    """f_t and ∇f_t at each row, from the formulas in the docstrings."""
    if isinstance(losses, dr.Linear):
        return points @ losses.weights[t], np.tile(losses.weights[t], (len(points), 1))
    if isinstance(losses, dr.Quadratic):
        stack = losses.hessians if len(losses.hessians) else [losses.scale * np.eye(losses.dim)]
        away = points - losses.centers[t]
        gradients = away @ stack[t if len(stack) > 1 else 0]
        offset = 0.0 if losses.offsets is None else losses.offsets[t]
        return (away * gradients).sum(axis=1) / 2 + offset, gradients
    z, y = losses.features[t], losses.targets[t]
    margins = points @ z
    errors = margins - y
    if isinstance(losses, dr.Squared):
        values, slopes = errors**2 / 2, errors
    elif isinstance(losses, dr.Huber):
        delta = losses.threshold
        values = np.where(abs(errors) <= delta, errors**2 / 2, delta * (abs(errors) - delta / 2))
        slopes = np.clip(errors, -delta, delta)
    elif isinstance(losses, dr.Logistic):
        values, slopes = np.logaddexp(0, -y * margins), -y * np.exp(-np.logaddexp(0, y * margins))
    else:
        values, slopes = -np.log(margins), -1 / margins
    ridge = losses.ridge
    return values + ridge / 2 * (points**2).sum(axis=1), slopes[:, None] * z + ridge * points


def values_along(losses, points):
    """f_t(points[t]) and ∇f_t(points[t]) for each round."""
    pairs = [reference(losses, t, x[None]) for t, x in enumerate(points)]
    return np.concatenate([f for f, _ in pairs]), np.concatenate([g for _, g in pairs])


def brute_maximum(objective, domain, seed=0):
    """The largest value found by sampling, and then by ever closer sampling around many leaders."""
    rng = np.random.default_rng(seed)
    dim, groups, group = len(domain.center), 24, np.arange(24)
    points = random_points(domain, groups * 60, rng).reshape(groups, -1, dim)
    for radius in domain.diameter * 0.7 ** np.arange(3, 60):
        heights = objective(points.reshape(-1, dim)).reshape(groups, -1)
        leaders = points[group, heights.argmax(axis=1), None]
        moves = radius * rng.normal(size=(groups, 12, dim)) * (np.arange(12) > 0)[:, None]
        points = project(domain, (leaders + moves).reshape(-1, dim)).reshape(groups, -1, dim)
    return heights.max()


def brute_suprema(problem, t):
    """sup ‖∇f_t‖, sup |f_t − f_{t−1}| and sup ‖∇f_t − ∇f_{t−1}‖; each value is attained."""
    losses = problem.losses

    def change(points, part):
        return reference(losses, t, points)[part] - reference(losses, t - 1, points)[part]

    objectives = (
        lambda points: np.linalg.norm(reference(losses, t, points)[1], axis=1),
        lambda points: abs(change(points, 0)),
        lambda points: np.linalg.norm(change(points, 1), axis=1),
    )
    return [brute_maximum(objective, problem.domain) for objective in objectives]


def make_learners(problem, rng, stretch=1.0):
    """Every learner that suits the problem, by name. Free steps are `stretch` times D/G."""
    rounds, slope, smoothness = problem.rounds, problem.gradient_bound.upper, problem.smoothness
    step = stretch * (problem.diameter or 1.0) / (slope or 1.0)
    steps = step * rng.uniform(0.2, 1, rounds)
    hints = (slope or 1.0) * rng.normal(size=(rounds, problem.dim))
    learners = {
        "ogd": dr.OGD(),
        "ogd-falling": dr.OGD(np.sort(steps)[::-1]),
        "omd": dr.OMD(steps, hints=hints),
        "oegd": dr.OEGD(),
        "oegd-free": dr.OEGD(step),
        "budget-ogd": dr.BudgetOGD(),
        "restarted": dr.RestartedOGD(),
        "restarted-3": dr.RestartedOGD(3),
        "greedy": dr.Greedy(),
    }
    if isinstance(problem.domain, dr.Simplex):
        learners["hedge"] = dr.Hedge(step)
        learners["hedge-last"] = dr.Hedge(hints="last")
        learners["entropy"] = dr.OMD(steps, "entropy", hints)
    if slope:
        learners |= {"ader": dr.Ader(), "ader-basic": dr.Ader(surrogate=False)}
    if slope and smoothness:
        rate = min(stretch, 1) / (8 * smoothness * (problem.diameter or 1.0) ** 2)
        learners |= {
            "smooth-ogd": dr.SmoothOGD(),
            "sword": dr.Sword(),
            "sword-small": dr.Sword(optimistic=False),
            "sword-fixed": dr.Sword(meta_rate=rate),
            "sword++": dr.SwordPlusPlus(),
            "sword++-fixed": dr.SwordPlusPlus(meta_rate=rate),
        }
    if problem.strong_convexity > smoothness / 50:
        learners |= {
            "damped": dr.DampedOGD(damping=0.6),
            "omgd": dr.OMGD(),
            "omgd-sharp": dr.OMGD(tuning="sharp"),
            "omgd-short": dr.OMGD(min(stretch, 1) / smoothness, 2),
        }
    return learners
