"""A theorem and its proof in words and formulas: as text, or as LaTeX."""

import re
import textwrap

from .._support.latex import escape
from .glossary import glossary
from .trusted.algebra import Sum, squares
from .trusted.certificate import Certificate, Obligations, Task
from .trusted.repetition import repeated_step
from .trusted.statement import Term
from .trusted.tracer import MEMBER, POINT, Recipe
from .trusted.window import ONE, Window, show

Line = tuple[str, str]  # words, then a formula; either may be empty
LONGEST_FRACTION = 12  # digits; past it, the squares are shown as one rounded matrix

_FACTORS = {
    "move": "‖u[t] − u[t−1]‖", "distance": "‖x[t] − u[t]‖", "slope": "‖∇f[t](u[t])‖",
    "gradient": "‖g[t]‖", "paid": "f[t](x[t])", "best": "f[t](u[t])", "after": "f[t](x[t+1])",
    "change": "V[t]", "gradient change": "V∇[t]", "linear": "⟨g[t], x[t] − u[t]⟩",
}  # fmt: skip
_SUMS = {
    (): "T",
    ("move",): "P",
    ("move", "move"): "S",
    ("change",): "V",
    ("gradient change",): "V∇",
    ("regret",): "R",
}
_MEANINGS = {
    "R": "R = Σ (f[t](x[t]) − f[t](u[t]))",
    "P": "P = Σ ‖u[t] − u[t−1]‖", "S": "S = Σ ‖u[t] − u[t−1]‖²",
    "V": "V = Σ V[t], V[t] = sup |f[t] − f[t−1]|",
    "V∇": "V∇ = Σ V∇[t], V∇[t] = sup ‖∇f[t] − ∇f[t−1]‖²",
    "D": "D = sup ‖x − y‖", "G": "G = sup ‖∇f[t]‖",
}  # fmt: skip
_COMPARATORS = {
    "any": "all comparators u[t] in X",
    "minimizers": "the minimizers u[t] of f[t] on X",
    "fixed": "every fixed comparator u[t] = u in X",
}


def theorem(task: Task) -> list[Line]:
    recipe, statement, (smoothness, convexity, everywhere) = task
    kinds = [f"{convexity}-strongly convex" if convexity else "convex"]
    kinds += [f"{smoothness}-smooth"] * (smoothness is not None)
    lines = [
        (
            "Let X be closed and convex, in any dimension, and let each loss f[t] be "
            f"{' and '.join(kinds)} on {'the whole space' if everywhere else 'X'}. "
            "From any x[1] in X, with g[t] the gradient of f[t] at x[t], let the learner take",
            "",
        ),
        *(("", formula) for formula in _update(recipe)),
    ]
    inequality = f"{_side(statement.measured)} ≤ {_side(statement.bound)}"
    vanishing = ", provided that the gradient of f[t] vanishes at u[t]" * statement.interior
    lines.append(
        (f"Then for every T and {_COMPARATORS[statement.comparators]}{vanishing},", inequality)
    )
    used = [
        meaning
        for letter, meaning in _MEANINGS.items()
        if re.search(f"(?<![A-Za-z]){letter}(?![∇A-Za-z])", inequality)
    ]
    return [
        *lines,
        *[("where, with sums up to T and suprema over X,", ""), *(("", m) for m in used)]
        * bool(used),
    ]


def _update(recipe: Recipe) -> list[str]:
    if (repeated := repeated_step(recipe)) and repeated[1] > 3:
        step = show(recipe.operations[0].argument, {"x": "z[k]", "g": "∇f[t](z[k])"}.__getitem__)
        return ["z[0] = x[t]", f"z[k+1] = Π({step})", f"x[t+1] = z[{repeated[1]}]"]
    becomes = {
        next(iter(entry)): n for n, entry in recipe.update.items() if list(entry.values()) == [1]
    }
    results = {step.result for step in recipe.operations}

    def name(symbol: str) -> str:
        return f"{becomes[symbol]}[t+1]" if symbol in results & becomes.keys() else f"{symbol}[t]"

    lines = [
        f"{n}[1] = {show(entry, lambda _: 'x[1]')}"
        for n, entry in recipe.begin.items()
        if (n, entry) != ("x", Sum.of("x"))
    ]
    for action, result, argument in recipe.operations:
        call = {"project": "Π({})", "gradient": "∇f[t]({})", "minimize": "argmin f[t]"}[action]
        lines.append(f"{name(result)} = {call.format(show(argument, name))}")
    rest = [(f"{n}[t+1]", show(entry, name)) for n, entry in recipe.update.items()]
    return lines + [f"{left} = {right}" for left, right in rest if left != right]


def _side(terms: Sum) -> str:
    paid, best = (Term((), "sum", (name,)) for name in ("paid", "best"))
    if paid in terms and terms[paid] == -terms.get(best, 0):
        terms = (
            terms[paid] * (Sum.of(Term((), "sum", ("regret",))) - Sum.of(paid) + Sum.of(best))
            + terms
        )
    return show(terms, _term)


def _term(term: Term) -> str:
    if term.where in ("sum", "horizon") and term.factors in _SUMS:
        return _product([*term.constants, _SUMS[term.factors]])
    index = {"first": "1", "last": "T"}.get(term.where, "t")
    factors = _product([_FACTORS[name].replace("[t", f"[{index}") for name in term.factors])
    return _product([*term.constants, "Σ " * (term.where == "sum") + factors]).strip()


def _product(names: list[str]) -> str:
    if len(names) > 1 and names[0] == names[1]:
        return " ".join([f"{names[0]}²", *names[2:]])
    return " ".join(names)


def form(quadratic: Sum, window: Window) -> str:
    """A point stands for its difference from the window's origin."""

    def monomial(key: tuple[str, ...]) -> str:
        block, *names = key
        if block != "vectors":
            return _product([name for name in names if name != ONE])
        first, second = (_vector(Sum.of(name), window) for name in names)
        return f"‖{first}‖²" if first == second else f"⟨{first}, {second}⟩"

    return show(quadratic, monomial)


def _vector(combination: Sum, window: Window) -> str:
    weight = sum(c for name, c in combination.items() if window.kinds[name] in (MEMBER, POINT))
    return show(combination - weight * Sum.of(window.origin))


def potential(task: Task, certificate: Certificate) -> str:
    return form(certificate.potential, Obligations(task, certificate.plan).by_name["end"].window)


def proof(task: Task, certificate: Certificate) -> list[Line]:
    plan, obligations = certificate.plan, Obligations(task, certificate.plan).by_name
    lines = [
        ("By induction and the triangle inequality,", f"‖{name}[t]‖ ≤ {factor} G")
        for name, factor in plan.state_bounds.items()
    ]
    lines += [
        ("Take the potential", f"Φ[t] = {potential(task, certificate)}"),
        (
            "The start, the steps for t from 2 to T, and the end add up to the theorem. "
            "Each is the sum of the inequalities listed, times their weights, and of squares. "
            "Those that go by name are these.",
            "",
        ),
    ]
    labels = [label for weights, _ in certificate.evidence.values() for label in weights]
    lines += glossary(labels, task.losses)
    lemma = " (a lemma on each inner step)" if plan.decay else " (a lemma)"
    changes = {
        "start": " − Φ[1]",
        "step": " + Φ[t−1] − Φ[t]",
        "end": " + Φ[t]",
    }
    for name in obligations:
        (window, bound, measured, _), (weights, remainder) = (
            obligations[name],
            certificate.evidence[name],
        )
        left = (form(bound - measured, window) + changes.get(name, "")).removeprefix("0 + ")
        lines.append((f"{name.capitalize()}{'' if name in changes else lemma}.", f"{left} ≥ 0"))
        for label, weight in weights.items():
            is_formula = label.startswith(("‖", "⟨", "−", "("))
            lines.append(("", f"{weight} × {{{label}}}" if is_formula else f"{weight} × “{label}”"))
        lines += _squares(remainder, window)
    return lines


def _squares(remainder: Sum, window: Window) -> list[Line]:
    found = squares(remainder) or []
    numbers = [number for weight, _, row in found for number in (weight, *row.values())]
    if any(number.denominator > 10**LONGEST_FRACTION for number in numbers):
        return [
            (
                "What remains is this form, whose matrix is positive semidefinite:",
                form(remainder, window),
            )
        ]
    return [
        (
            "",
            f"{weight} × "
            + (f"‖{_vector(row, window)}‖²" if block == "vectors" else f"({show(row)})²"),
        )
        for weight, block, row in found
    ]


def as_text(lines: list[Line]) -> str:
    parts = [
        part
        for words, formula in lines
        for part in (textwrap.fill(words, 100), formula and f"    {formula}")
    ]
    return "\n".join(filter(None, parts))


_COMMANDS = {
    "−": "-", "≤": r"\le ", "≥": r"\ge ", "×": r"\times ", "⟨": r"\langle ", "⟩": r"\rangle ",
    "‖": r"\|", "²": "^2", "Σ": r"\sum ", "Π": r"\Pi ", "Φ": r"\Phi ", "∇": r"\nabla ",
}  # fmt: skip
_SYMBOL = r"(?:V∇|[A-Za-z]+\d*)\[[^\]]*\]"


def as_latex(lines: list[Line]) -> str:
    """Formulas are inline, so that long ones break. It needs no package."""
    parts = []
    for words, formula in lines:
        parts += [rf"\par\noindent {_words(words)}"] * bool(words)
        weight, _, reason = formula.partition("“")
        shown = f"${_mathematics(weight)}$" + (
            f" {_words(reason.removesuffix('”'))}" if reason else ""
        )
        parts += [rf"\par\noindent\hangindent=3em\hspace*{{1.5em}}{shown}"] * bool(formula)
    return "{\\raggedright\\lineskip=3pt\\lineskiplimit=3pt\n" + "\n".join(parts) + "\n\\par}\n"


def _words(text: str) -> str:
    pieces = re.split(rf"({_SYMBOL}|\b[XTtu]\b)", text)
    return "".join(f"${_mathematics(p)}$" if i % 2 else escape(p) for i, p in enumerate(pieces))


def _mathematics(formula: str) -> str:
    formula = formula.replace("{", "(").replace("}", ")")
    formula = re.sub(
        r"[a-z]{2,}",
        lambda m: rf"\{'mathop' if m[0] in ('sup', 'argmin') else 'mathord'}{{\mathrm{{{m[0]}}}}}",
        formula,
    )
    formula = formula.replace(", V", r",\quad V").replace("V∇", "V^{∇}")
    formula = re.sub(r"([a-z])(\d+)\[", r"\1^{(\2)}[", formula)
    formula = re.sub(r"\[([^\]]*)\]", r"_{\1}", formula)
    formula = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", formula)
    return formula.translate(str.maketrans(_COMMANDS))
