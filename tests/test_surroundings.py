"""Dask, threads, a missing terminal, scarce memory and LaTeX."""

import shutil
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cvxpy as cp
import pytest

import dynregret as dr
from dynregret._support import progress
from dynregret._support.latex import escape


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def from_file(path, seed):
    return dr.Problem(dr.Linear([float(path.read_text())] * 2), dr.Box(1, 1))


def test_dask_runs_a_second_sweep_afresh(tmp_path):
    from distributed import Client, LocalCluster

    path, held = tmp_path / "weight", []
    cluster = LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client:
        submit = client.submit  # keeping the futures alive makes Dask's reuse certain
        client.submit = lambda *call, **options: held.append(submit(*call, **options)) or held[-1]
        for weight in (1, 2):
            path.write_text(str(weight))
            sweep = dr.compare({"a": dr.OGD(1)}, partial(from_file, path), 3, client.get_executor())
            assert (sweep.losses["a"] == weight).all()
    assert len(held) >= 6


def test_threads_enter_cvxpy_one_at_a_time_and_leave_the_warning_filters_alone(monkeypatch):
    inside, crowds, original = [], [], cp.Problem.get_problem_data

    def watched(*arguments, **options):
        inside.append(None)
        time.sleep(0.02)
        crowds.append((len(inside), list(warnings.filters)))
        inside.pop()
        return original(*arguments, **options)

    scenario = partial(dr.scenarios.random_walk, rounds=5, solver="cvxpy")
    dr.play(dr.OGD(), scenario(0)).regret()  # numba's compiler has warning filters of its own
    monkeypatch.setattr(cp.Problem, "get_problem_data", watched)
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as threads:
        dr.compare({"OGD": dr.OGD()}, scenario, 8, threads, regret=True)
    assert crowds == [(1, before)] * 8 and warnings.filters == before


def test_long_work_needs_no_stderr(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", None)
    assert list(progress.progress(range(3), 3, "work")) == [0, 1, 2]


def test_no_solve_depends_on_scipys_iteration_limits(monkeypatch):
    def give_up(*arguments, **options):
        raise RuntimeError("Maximum number of iterations reached.")

    monkeypatch.setattr("scipy.optimize.nnls", give_up)
    losses = dr.Quadratic([[0.2, 2.0, 0.4]], [[1, 0, 0], [0, 1e-12, 0], [0, 0, 1]])
    assert dr.Problem(losses, dr.Simplex()).minimizers[0] == pytest.approx([0.2, 0.4, 0.4])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_a_verification_too_large_for_memory_is_refused():
    code = """
import resource, psutil, numpy as np, dynregret as dr
run = dr.play(dr.OGD(0.1), dr.Problem(dr.Quadratic(np.ones((2_000_000, 2))), dr.Ball()))
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 3 * 10**8, -1))
try:
    dr.verify(run)
except ValueError as error:
    print(error)
"""
    assert "GB of memory, and this process has room for 0.3 GB" in python(code)


def test_submodules_need_no_import_of_their_own():
    names = "dr.plots.use_style, dr.experiments.datasets.co2"
    assert python(f"import dynregret as dr; print(all(map(callable, [{names}])))") == "True"


def test_latex_names_greek_capitals_and_drops_control_characters():
    assert escape("ΩΘΛΠ\r\x00é") == r"$\Omega$$\Theta$$\Lambda$$\Pi$  \'{e}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_a_table_with_any_label_compiles(tmp_path):
    points = [*range(0x180), *range(0x300, 0x460), *range(0x2010, 0x2240), 0x4E2D, 0x1F600]
    labels = ["".join(map(chr, points[i : i + 16])) for i in range(0, len(points), 16)]
    table = dr.Growth([1, 2, 4], dict.fromkeys([*labels, "[x̂]", "*η̄"], (1, 2, 3))).to_latex()
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", "ascii"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1000:]
