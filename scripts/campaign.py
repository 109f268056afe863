"""Search for a counterexample to every claim, and rewrite the table of tightest known ratios.

The candidates are the searches of `scripts.searches`, the instances of `scripts.known_instances`
and the table's own entries, so a short campaign never loses what a longer one found.
"""

import argparse
import math
import multiprocessing
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import dynregret as dr
from dynregret.experiments.parallel import run_tasks, usable_cores
from dynregret.search.instance import tightness
from scripts import records
from scripts.known_instances import KNOWN
from scripts.searches import SEARCHES

TABLE = records.ROOT / "docs" / "tightest_ratios.json"
RATIO = (
    "The largest certified measured/bound over the prefixes of a run, to four decimals. Unless "
    "the bound is exceeded, round 1 does not count, and a value that both sides have in round 1 "
    "is taken off both. For a negative bound it is 1 + (measured − bound)/|bound|."
)


def replay(code: str) -> dr.Check:
    """Execute an instance of this repository's own."""
    variables = {}
    exec(code, variables)
    return variables["check"]


def entry(code: str, origin: str) -> dict:
    check = replay(code)
    problem = check.quantities.problem
    return {
        "ratio": round(tightness(check), 4),
        "verdict": check.verdict,
        "origin": origin,
        "rounds": problem.rounds,
        "dim": problem.dim,
        "code": code.splitlines(),
    }


def searched(claim: str, learner, family, seed: int, evaluations: int) -> dict:
    return entry(dr.falsify(claim, learner, family, seed, evaluations).code, "search")


def campaign(
    claims: list[str],
    evaluations: int,
    seed: int = 0,
    executor: Executor | None = None,
    earlier: dict | None = None,
) -> tuple[dict[str, dict], list[str]]:
    """The tightest instance of each claim, and a line for each task that raised."""
    if executor is None:  # processes, because a candidate is mostly Python and holds the GIL
        with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
            return campaign(claims, evaluations, seed, pool, earlier)
    tasks = {}
    for claim in claims:
        if stored := (earlier or {}).get(claim):
            tasks[claim, "its entry"] = partial(entry, "\n".join(stored["code"]), stored["origin"])
        for index, known in enumerate(KNOWN.get(claim, [])):
            tasks[claim, f"known instance {index}"] = partial(
                entry, known.code(claim), "constructed"
            )
        for index, (learner, family) in enumerate(SEARCHES[claim]):
            tasks[claim, f"search {index}, {learner} on {family}"] = partial(
                searched, claim, learner, family, seed, evaluations
            )
    entries, errors = run_tasks(tasks, executor, "campaign")
    tightest = {}
    for (claim, _), found in entries.items():
        if claim not in tightest or _rank(found) > _rank(tightest[claim]):
            tightest[claim] = found
    return tightest, [f"{claim}, {task}: {error!r}" for (claim, task), error in errors.items()]


def _rank(found: dict) -> tuple[bool, float]:
    if found["verdict"] not in ("holds", "violated"):
        return False, -math.inf
    if found["verdict"] == "violated":  # any counterexample will do, so the smallest is the best
        return True, -found["rounds"] * found["dim"]
    return False, found["ratio"]


def surprises(tightest: dict[str, dict]) -> list[str]:
    """A true claim that was refuted, or a false one that was not."""
    return [
        f"{claim} should be {expected!r}, but this is {found['verdict']!r}:\n"
        + "\n".join(found["code"])
        for claim, found in tightest.items()
        if found["verdict"] != (expected := "violated" if dr.claims[claim].known_false else "holds")
    ]


def main(arguments: list[str] | None = None, executor: Executor | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.campaign", description=__doc__)
    parser.add_argument("claims", nargs="*", help="ids; by default, all")
    parser.add_argument("--evaluations", type=int, default=5000, help="for each search")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--table", type=Path, default=TABLE)
    options = parser.parse_args(arguments)
    if unknown := [claim for claim in options.claims if claim not in dr.claims]:
        parser.error(f"no claim has the id {unknown[0]!r}")
    if options.evaluations < 1 or options.seed < 0:
        parser.error("--evaluations must be at least 1, and --seed at least 0")

    earlier = records.read(options.table)["claims"] if options.table.exists() else {}
    claims = options.claims or list(dr.claims)
    tightest, errors = campaign(claims, options.evaluations, options.seed, executor, earlier)
    merged = earlier | tightest
    table = {claim: merged[claim] for claim in dr.claims if claim in merged}
    records.write(options.table, records.plain({"ratio": RATIO, "claims": table}))
    for claim, found in tightest.items():
        print(f"{claim:<36}{found['ratio']:>10.4f}  {found['verdict']:<10}{found['origin']}")
    if failures := errors + surprises(tightest):
        sys.exit("\n\n".join(failures))


if __name__ == "__main__":
    main()
