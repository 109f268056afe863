"""The inequality behind each name that a printed proof uses, so that a reader can add them up."""

from collections.abc import Iterable

from .trusted.statement import LossClass


def glossary(labels: Iterable[str], losses: LossClass) -> list[tuple[str, str]]:
    """Words and a formula for each kind of inequality among the labels."""
    smoothness, convexity, _ = losses
    upper = smoothness or convexity
    curved = f" − {convexity / 2} ‖b − a‖²" * bool(convexity)
    tangent = "f(b) − f(a) − ⟨∇f(a), b − a⟩"
    turn = "‖∇f(b) − ∇f(a)" + f" − {convexity} (b − a)" * bool(convexity) + "‖²"
    optimal = f"f(b) − f(a){curved}" if smoothness is None else "⟨∇f(a), b − a⟩"
    meanings = {
        "projection to": ("Projection to a, the point of X nearest y, against b", "⟨y − a, a − b⟩"),
        " minimizes ": ("The point a minimizes f, against b", optimal),
        "convexity of": ("Convexity of f, from a to b", tangent + curved),
        "smoothness of": ("Smoothness of f, from a to b", f"{upper / 2} ‖b − a‖² − ({tangent})"),
        "Lipschitz": ("Lipschitz gradient", f"{upper**2} ‖b − a‖² − ‖∇f(b) − ∇f(a)‖²"),
        "constant curvature": ("Constant curvature", f"−{turn}"),
        "covers a rise": ("V[t] covers a rise at a", "V[t] − f[t](a) + f[t−1](a)"),
        "covers a fall": ("V[t] covers a fall at a", "V[t] + f[t](a) − f[t−1](a)"),
        "V∇[": ("V∇[t] covers a", "V∇[t] − ‖∇f[t](a) − ∇f[t−1](a)‖²"),
        " decays by ": (
            "f[t] decays by r",
            "r (f[t](x[t]) − f[t](u[t])) − (f[t](x[t+1]) − f[t](u[t]))",
        ),
    }
    if upper > convexity:
        meanings["interpolation of"] = (
            "Interpolation of f, from a to b",
            f"{tangent}{curved} − {1 / (2 * (upper - convexity))} {turn}",
        )
    used = "\n".join(labels)
    return [
        (f"{words}:", f"{formula} ≥ 0") for key, (words, formula) in meanings.items() if key in used
    ]
