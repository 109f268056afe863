"""What a notebook publishes is stored by `make`, and a change to it is caught by `make test`."""

from fractions import Fraction
from types import SimpleNamespace

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import dynregret as dr
from scripts import provenance, records, verdicts
from scripts.publish import Publisher

X = np.linspace(1, 2, 6)
ARTISTS = {
    "line": lambda y: plt.plot(X, y),
    "band": lambda y: plt.fill_between(X, 0, y),
    "polygon": lambda y: plt.fill(X, y),
    "scatter": lambda y: plt.scatter(X, y),
    "colours": lambda y: plt.scatter(X, X, c=y),
    "bars": lambda y: plt.bar(X, y, width=0.1),
    "error bars": lambda y: plt.errorbar(X, X, y),
    "image": lambda y: plt.imshow(np.outer(y, X)),
    "mesh": lambda y: plt.pcolormesh(np.outer(y, X)),
    "contours": lambda y: plt.contour(np.outer(y, X)),
    "arrows": lambda y: plt.quiver(X, X, X, y),
}


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    def start(variable):
        for name in (records.WRITE_TO, records.COMPARE_WITH):
            monkeypatch.delenv(name, raising=False)
        if variable:
            monkeypatch.setenv(variable, str(tmp_path))
        return Publisher("01_trial")

    with mpl.rc_context():
        yield start
    plt.close("all")


def report(verdict="holds", ratio=0.5):
    check = SimpleNamespace(id="ogd.regret", source="paper A", verdict=verdict, ratio=ratio)
    return {check.id: check}


@pytest.mark.parametrize("draw", ARTISTS.values(), ids=ARTISTS)
def test_a_changed_datum_is_caught_and_rounding_is_not(publisher, draw):
    def publish(variable, values):
        publish = publisher(variable)
        draw(values)
        publish.figure("trial")

    values = np.sqrt(X + 0.1)
    publish(records.WRITE_TO, values)
    publish(records.COMPARE_WITH, values * (1 + 1e-12))
    values[3] *= 1.001
    with pytest.raises(AssertionError, match="trial, panel 0"):
        publish(records.COMPARE_WITH, values)


def test_a_small_value_on_a_log_axis_is_compared_at_its_own_scale(publisher):
    publish = publisher(records.WRITE_TO)
    plt.semilogy([1, 1e-9])
    publish.figure("decay")
    publish = publisher(records.COMPARE_WITH)
    plt.semilogy([1, 1.01e-9])
    with pytest.raises(AssertionError, match="stored 1e-09"):
        publish.figure("decay")


def test_a_changed_number_table_or_ratio_is_caught(publisher):
    frame = pd.DataFrame({"K": [35, 561]}, index=pd.Index(["sharp", "printed"], name="rate"))
    publish = publisher(records.WRITE_TO)
    publish.numbers(ratio=1 / 3, steps=10**6)
    publish.table("steps", frame)
    publish.verdicts("drift", report())
    publish = publisher(records.COMPARE_WITH)
    publish.numbers(ratio=1 / 3 + 1e-15)
    with pytest.raises(AssertionError, match="stored 1000000, computed 1000001"):
        publish.numbers(steps=10**6 + 1)
    with pytest.raises(AssertionError, match="stored 35, computed 36"):
        publish.table("steps", frame + 1)
    with pytest.raises(AssertionError, match=r"stored 0.5, computed 0.501"):
        publish.verdicts("drift", report(ratio=0.501))
    with pytest.raises(AssertionError, match="unheard_of"):
        publish.numbers(unheard_of=1)


def test_the_record_is_json_that_the_paper_can_read(publisher, tmp_path):
    publish = publisher(records.WRITE_TO)
    publish.numbers(exact=Fraction(9, 8), steps=np.int64(3), ends=np.array([1 / 3, np.inf]))
    publish.table("steps", pd.DataFrame({"K": [35]}, index=pd.Index(["sharp"], name="rate")))
    record = records.by_notebook(tmp_path)["01_trial"]
    assert record["numbers"] == {"exact": "9/8", "steps": 3, "ends": [0.3333333, "inf"]}
    assert record["tables"] == {"steps": {"columns": ["rate", "K"], "rows": [["sharp", 35]]}}
    with pytest.raises(ValueError, match="already"):
        publish.numbers(steps=4)


def test_a_reader_may_rerun_a_cell_and_writes_nothing(publisher, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    publish = publisher(None)
    for _ in range(2):
        plt.plot(X)
        publish.figure("trial")
    assert capsys.readouterr().out.count("<Figure trial>") == 2
    assert not list(tmp_path.iterdir())


def test_an_unexpected_verdict_stops_the_notebook(publisher):
    publish = publisher(None)
    with pytest.raises(AssertionError, match="is 'violated', not 'holds'"):
        publish.verdicts("drift", report("violated"))
    with pytest.raises(AssertionError, match="is 'holds', not 'violated'"):
        publish.verdicts("drift", report(), expected={"ogd.regret": "violated"})
    with pytest.raises(ValueError, match=r"no check ogd\.regert"):
        publish.verdicts("drift", report(), expected={"ogd.regert": "violated"})


def test_the_generated_tables_show_what_was_published(publisher, tmp_path):
    publish = publisher(records.WRITE_TO)
    publish.verdicts("drift", report())
    publish.verdicts("long step", report("not applicable", np.nan), expected="not applicable")
    plt.plot(X)
    publish.figure("trial", data="a | b")
    lines = [" ".join(line.split()) for line in verdicts.table(tmp_path).splitlines()]
    assert lines[2:5] == [
        "01_trial",
        "ogd.regret 0.500 holds drift",
        "ogd.regret - not applicable long step",
    ]
    assert r"(../notebooks/01_trial.ipynb) | a \| b |" in provenance.page(tmp_path)


def test_a_claim_that_was_not_proved_cannot_be_published_as_proved():
    proof = dr.prove("greedy.function-variation-printed", dr.Greedy())
    with pytest.raises(AssertionError, match="no proof found"):
        Publisher("00_trial").proved(proof)
