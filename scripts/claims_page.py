"""Write docs/claims.md from the claims, the campaign's table and the notebooks' verdicts."""

from pathlib import Path

import dynregret as dr
from scripts import records
from scripts.campaign import TABLE
from scripts.provenance import markdown_text

PAGE = records.ROOT / "docs" / "claims.md"
HEADING = """\
# Claims

Every statement that `dr.verify` can check, by its id in `dr.claims`. `make` writes this page.

Paper A is Zhao, Zhang, Zhang and Zhou (JMLR 2024), and paper B is Zhao and Zhang (L4DC 2021).
"Sharp" marks a stronger form of a printed result. "Derived" marks a bound whose constants are
derived and proved in the [companion paper](../paper/paper.pdf), which proves the sharp forms too.

R is the regret, P the path length, S the squared path length, V the function variation and V∇ the
gradient variation. G is the gradient bound, D the diameter, L the smoothness, λ the strong
convexity, κ = L/λ, η the step size and K the number of inner steps. r₁ is the initial gap, d₁ the
initial distance, E = f₁(x₁) − f_T(x_{{T+1}}) and g₂ = Σ‖∇f_t(x_t\\*)‖². The other letters are
defined in the companion paper and in [each result's file](../dynregret/theorems).

All losses are convex. A claim is against any comparators unless its hypotheses say otherwise.

**Machine-proved.** A notebook [proves](proofs.md) the claim for these parameters, for every T,
dimension, domain and loss of the class, and checks the proof in fractions.

**Tightest ratio.** {ratio}
At 1 the constant cannot be improved. A low ratio proves nothing: the searches cover only a few
rounds and dimensions. `make falsify` searches again and rewrites
[tightest_ratios.json](tightest_ratios.json), which has the code that replays each instance.
"""
COLUMNS = """\
| claim and source | statement | hypotheses | notebooks | machine-proved for | {} |
|---|---|---|---|---|---|"""
SECTIONS = {
    "Statements of the two papers": "",
    "Sharp forms": "",
    "Bounds for the other learners, and derived constants": "",
    "Printed lines that are false": (
        "Neither is a numbered theorem, and no theorem depends on one. They are in no default "
        "report: pass the id to `dr.verify`.\n\n"
    ),
}
_AGAINST = {"any": [], "minimizers": ["against the minimizers"], "fixed": ["a fixed comparator"]}


def page(figures: Path, table: dict) -> str:
    notebooks = _notebooks(figures)
    proofs = [
        p for record in records.by_notebook(figures).values() for p in record["proofs"].values()
    ]
    rows = {title: [] for title in SECTIONS}
    for claim in dr.claims.values():
        tightest = table["claims"].get(claim.name)
        cases = dict.fromkeys(proof["case"] for proof in proofs if proof["id"] == claim.name)
        rows[_section(claim)].append(_row(claim, notebooks.get(claim.name, []), cases, tightest))
    parts = [HEADING.format(ratio=markdown_text(table["ratio"]))]
    for title, note in SECTIONS.items():
        columns = COLUMNS.format("ratio of a counterexample" if note else "tightest ratio")
        parts.append("\n".join([f"## {title}\n\n{note}{columns}", *rows[title], ""]))
    return "\n".join(parts)


def _section(claim: dr.Claim) -> str:
    printed, sharp, other, false = SECTIONS
    if claim.known_false:
        return false
    return {"A": printed, "B": printed, "sharp": sharp}.get(claim.source.split()[0], other)


def _notebooks(figures: Path) -> dict[str, list[str]]:
    """For each claim, the notebooks that recorded a verdict on it."""
    found = {}
    for notebook, record in records.by_notebook(figures).items():
        for claim in {check["id"] for checks in record["verdicts"].values() for check in checks}:
            found.setdefault(claim, []).append(notebook)
    return found


def _row(claim: dr.Claim, notebooks: list[str], proved, tightest: dict | None) -> str:
    # After ", but" a description says how the hypothesis fails.
    hypotheses = [text.partition(", but")[0] for text in claim.hypotheses]
    cells = [
        f"`{claim.name}`<br>{markdown_text(claim.source)}",
        markdown_text(claim.statement),
        markdown_text("; ".join(hypotheses + _AGAINST[claim.comparators])),
        ", ".join(f"[{int(name[:2])}](../notebooks/{name}.ipynb)" for name in notebooks) or "none",
        "<br>".join(map(markdown_text, proved)),
        "not searched"
        if tightest is None
        else f"{float(tightest['ratio']):.4f}<br>T = {tightest['rounds']}, d = {tightest['dim']}",
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(page(records.ROOT / "figures", records.read(TABLE)), encoding="utf-8")
