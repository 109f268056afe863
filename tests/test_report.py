"""Reports as tables and figures, users' claims, and long work."""

import signal
import sys
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest

import dynregret as dr
from dynregret._support import progress as _progress

AWKWARD = r"<b>50% & $x_1$ \foo{η}"


@pytest.fixture(scope="module")
def run():
    """R = 1, 3, 5 and P = 0, 2, 4."""
    return dr.play(dr.Greedy(), dr.Problem(dr.Linear([1.0, -1.0, 1.0]), dr.Ball()))


def test_a_violation_names_its_first_prefix_even_if_the_last_holds(run):
    check = dr.verify(run, dr.Claim("mine", lambda q: np.array([1, 2.5, 9])))["mine"]
    assert (check.verdict, check.round, check.reason) == ("violated", 2, "3 > 2.5 at round 2")
    assert (check.ratio, check.peak_ratio) == pytest.approx((5 / 9, 1.2))


def test_a_failed_hypothesis_is_quoted_with_its_numbers(run):
    claim = dr.Claim("mine", lambda q: 0, hypotheses={"P ≤ 3": lambda q: q.path_length <= 3})
    check = dr.verify(run, claim)["mine"]
    assert (check.verdict, check.reason) == ("not applicable", "needs P ≤ 3, but 4 > 3 at round 3")
    assert check.measured.upper.tolist() == [1, 3, 5]


def test_a_claim_about_another_learner_is_not_applicable(run):
    report = dr.verify(
        run, [name for name in dr.claims if not name.startswith(("greedy", "regul"))]
    )
    assert {check.verdict for check in report.values()} == {"not applicable"}
    assert "nan" not in repr(report)
    assert all(check.steps for check in report.values())


def test_a_name_stays_text_everywhere(run):
    report = dr.verify(run, [dr.Claim(AWKWARD, lambda q: 2 * q.rounds)])
    assert AWKWARD in repr(report)
    assert "&lt;b&gt;50% &amp;" in report._repr_html_()
    expected = (
        r"\textless{}b\textgreater{}50\% \& \$x\_1\$ \textbackslash{}foo\{$\eta$\} & own claim"
    )
    assert expected in report.to_latex()
    assert report.to_dataframe().loc[AWKWARD, "bound"] == 6
    figure, ax = plt.subplots()
    assert report.plot(ax) is ax
    assert report[AWKWARD].plot_steps(ax) is ax
    figure.canvas.draw()
    plt.close(figure)


def test_a_report_plots_the_regret_and_its_bounds_only():
    report = dr.verify(dr.play(dr.OMGD(), dr.scenarios.smooth_drift(rounds=20)))
    ax = report.plot()
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    plt.close(ax.figure)
    assert "regret" in labels
    assert "omgd.path-length" in labels
    assert "omgd.decay" not in labels


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        (["greedy.pathlength"], "try greedy.path-length"),
        ([dr.Claim("a", lambda q: 1), dr.Claim("a", lambda q: 2)], "two claims"),
        ([dr.Claim("a", lambda q: np.ones(2))], "one for each round"),
        ([], "no claim"),
    ],
)
def test_bad_claims_are_refused(run, claims, cause):
    with pytest.raises(ValueError, match=cause):
        dr.verify(run, claims)


def test_the_decisions_are_what_is_judged(run):
    worse = replace(run, decisions=np.array([[1.0], [-1.0], [1.0]]))
    assert dr.verify(worse)["greedy.path-length"].measured.upper.tolist() == [2, 4, 6]


def test_a_run_without_decisions_keeps_its_losses_and_regret(run):
    light = dr.play(dr.Greedy(), run.problem, keep_decisions=False)
    assert light.decisions.size == 0
    assert light.regret().tolist() == [1, 3, 5]
    with pytest.raises(ValueError, match="keep_decisions"):
        dr.verify(light)


@pytest.mark.parametrize(("terminal", "setting", "shown"), [(1, "", 1), (0, "", 0), (1, "0", 0)])
def test_slow_work_shows_a_bar_to_a_person_only(monkeypatch, capsys, terminal, setting, shown):
    monkeypatch.setattr(_progress, "PATIENCE", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setenv("DYNREGRET_PROGRESS", setting)
    assert list(_progress.blocks(5, 2.5e7, "counting")) == [(0, 1), (1, 3), (3, 5)]
    assert ("counting" in capsys.readouterr().err) == shown


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows lacks this signal call")
def test_an_interrupt_stops_a_run_of_hours():
    problem = dr.scenarios.static(rounds=10**5)
    learner = dr.OMGD(inner_steps=5 * 10**6)
    dr.play(replace(learner, inner_steps=1), problem)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            dr.play(learner, problem)
    finally:
        signal.signal(signal.SIGALRM, previous)
