import multiprocessing
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import dynregret as dr
from dynregret._support import progress as _progress
from dynregret.experiments import parallel

LEARNERS = {"OGD": dr.OGD(), "Sword": dr.Sword()}
stream = partial(dr.scenarios.switching_regression, rounds=50, dim=3, stages=2)
WAIT = 60  # seconds; reached only if a test has failed


@pytest.fixture(scope="module")
def comparison():
    return dr.compare(LEARNERS, stream, 4, regret=True)


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)


def test_each_row_is_the_run_of_its_seed(comparison):
    assert comparison.seeds == (0, 1, 2, 3)
    for label, learner in LEARNERS.items():
        runs = [dr.play(learner, stream(seed)) for seed in range(4)]
        assert_array_equal(comparison.losses[label], [run.losses for run in runs])
        assert_array_equal(comparison.regrets[label], [run.regret() for run in runs])
        assert comparison.gradient_queries[label].tolist() == [r.gradient_queries for r in runs]


@pytest.mark.parametrize("seeds", [[3, 1], np.array([3, 1]), iter((3, 1)), range(3, 0, -2)])
def test_seeds_keep_their_order(comparison, seeds):
    chosen = dr.compare(LEARNERS, stream, seeds)
    assert chosen.seeds == (3, 1)
    assert_array_equal(chosen.losses["OGD"], comparison.losses["OGD"][[3, 1]])


def test_a_closure_builds_one_problem_a_seed_and_no_minimizers():
    built = []
    result = dr.compare(LEARNERS, lambda seed: built.append(stream(seed)) or built[-1], 3)
    assert len(built) == 3
    assert not any("certified_minimizers" in vars(problem) for problem in built)
    with pytest.raises(ValueError, match="regret=True"):
        result.plot(measure="regret")


def test_intervals_are_students(comparison):
    frame = comparison.to_dataframe()
    losses, regrets = comparison.losses["Sword"].sum(axis=1), comparison.regrets["Sword"][:, -1]
    for measure, totals in [("loss", losses), ("regret", regrets)]:
        expected = totals.mean(), *stats.ttest_1samp(totals, 0).confidence_interval(0.95)
        assert_allclose(
            frame.loc["Sword", [measure, f"{measure}_low", f"{measure}_high"]], expected
        )
        assert "{:.4g} [{:.4g}, {:.4g}]".format(*expected) in " ".join(repr(comparison).split())
    assert frame.loc["OGD", "gradient_queries"] == 50


def test_one_seed_has_no_interval():
    single = dr.compare(LEARNERS, stream, 1)
    assert "95%" not in repr(single) and "One seed" in repr(single)
    assert single.to_dataframe()["loss_low"].isna().all()
    ax = single.plot()
    assert (len(ax.lines), len(ax.collections)) == (2, 0)
    plt.close(ax.figure)


@pytest.mark.parametrize("measure", [None, "loss"])
def test_the_figure_shows_means_in_bands(comparison, measure):
    figure, ax = plt.subplots()
    assert comparison.plot(ax, measure=measure) is ax
    curves = comparison.losses["OGD"].cumsum(axis=1) if measure else comparison.regrets["OGD"]
    assert_allclose(ax.lines[0].get_ydata(), curves.mean(axis=0))
    top = ax.collections[0].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(stats.ttest_1samp(curves, 0).confidence_interval().high.max())
    plt.close(figure)


def test_labels_stay_text():
    result = dr.compare({"<b>50% & $x_1$": dr.OGD()}, stream, 2)
    assert "&lt;b&gt;50% &amp; $x_1$" in result._repr_html_()
    assert r"50\% \& \$x\_1\$" in result.to_latex()


def assert_runs_alike(executor, comparison):
    result = dr.compare(LEARNERS, stream, 4, executor, regret=True)
    for label in LEARNERS:
        assert_array_equal(result.losses[label], comparison.losses[label])
        assert_array_equal(result.regrets[label], comparison.regrets[label])
    with pytest.raises(dr.SeedError, match="seed -1 failed with ValueError") as caught:
        dr.compare(LEARNERS, stream, [2, -1], executor)
    assert_array_equal(caught.value.finished.losses["OGD"], comparison.losses["OGD"][[2]])
    assert executor.submit(abs, -3).result() == 3  # it is still running


def test_one_thread(comparison):
    with ThreadPoolExecutor(1) as executor:
        assert_runs_alike(executor, comparison)


def test_processes(comparison):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_runs_alike(executor, comparison)
        with pytest.raises(dr.SeedError, match=r"seeds 0, 1 failed with .*(pickle|local object)"):
            dr.compare(LEARNERS, lambda seed: stream(seed), 2, executor)


def test_a_dask_cluster(comparison, tmp_path):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without a dashboard the scheduler still serves a health page; keep it off a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client:
        assert_runs_alike(client.get_executor(), comparison)
        with pytest.raises(TypeError, match=r"client\.get_executor\(\)"):
            dr.compare(LEARNERS, stream, 2, client)


def test_a_failing_seed_is_named_and_the_rest_are_kept(comparison):
    flat = dr.Problem(dr.Huber(np.zeros((50, 3)), np.ones(50)), dr.Ball())
    odd = {1: flat, 4: None, 5: stream(5, rounds=49)}
    with pytest.raises(dr.SeedError) as caught:
        dr.compare(LEARNERS, lambda seed: odd.get(seed, stream(seed)), 6)
    error = caught.value
    assert list(error.failures) == [1, 4, 5] and error.__cause__ is error.failures[1]
    assert error.finished.seeds == (0, 2, 3)
    assert_array_equal(error.finished.losses["Sword"], comparison.losses["Sword"][[0, 2, 3]])
    first, second, third, last = str(error).splitlines()
    assert first.startswith("seed 1 failed") and first.endswith("(while playing 'Sword')")
    assert "must return a Problem" in second and "49 rounds" in third and ".finished" in last


def test_nothing_is_finished_if_every_seed_fails():
    with pytest.raises(dr.SeedError, match="seeds 0, 1, 2 failed with ZeroDivision") as caught:
        dr.compare(LEARNERS, lambda seed: 1 / 0, 3)
    assert caught.value.finished is None


@pytest.mark.parametrize("generator", [np.random, random])
def test_a_scenario_may_seed_a_global_generator(two_threads, generator):
    def scenario(seed):
        generator.seed(seed)
        time.sleep(0.01)  # lets the other thread seed it too
        return stream(int(1e6 * generator.random()))

    expected = [dr.play(dr.OGD(), scenario(seed)).losses for seed in range(4)]
    assert_array_equal(dr.compare(LEARNERS, scenario, 4).losses["OGD"], expected)


def test_problems_are_measured_side_by_side(two_threads):
    both_arrived = threading.Barrier(2, timeout=WAIT)

    class Meeting(dr.Huber):
        def curvature(self, domain):
            both_arrived.wait()
            return super().curvature(domain)

    problems = [dr.Problem(Meeting([[size]], [0.0]), dr.Ball()) for size in (1.0, 2.0)]
    tasks = {i: partial(getattr, problem, "smoothness") for i, problem in enumerate(problems)}
    assert parallel.run_tasks(tasks, None, "tasks") == ({0: 1.0, 1: 4.0}, {})


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="Windows lacks this signal call")
def test_ctrl_c_drops_running_and_waiting_seeds(two_threads):
    begun, dropped = [], threading.Semaphore(0)
    both_running = threading.Barrier(2, timeout=WAIT)

    def endless(seed):
        begun.append(seed)
        if both_running.wait() == 0:
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            for _ in _progress.blocks(100 * WAIT, 5e7, "work"):
                time.sleep(0.01)
        except KeyboardInterrupt:
            dropped.release()
            raise

    # A job that a shell starts in the background ignores the signal.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            dr.compare(LEARNERS, endless, 20)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert dropped.acquire(timeout=WAIT) and dropped.acquire(timeout=WAIT)
    assert sorted(begun) == [0, 1]


def test_a_long_sweep_shows_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "PATIENCE", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.delenv("DYNREGRET_PROGRESS", raising=False)
    dr.compare(LEARNERS, stream, 4)
    assert "seeds:" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": [dr.OGD()]}, "must be a dict"),
        ({"learners": {}}, "learners is empty"),
        ({"learners": {"a": dr.OGD}}, r"learners\['a'\] must be a learner"),
        ({"scenario": stream(0)}, "lambda seed: problem"),
        ({"seeds": 0}, "seeds must be > 0"),
        ({"seeds": 2.5}, "whole number"),
        ({"seeds": "5"}, "a count or a list"),
        ({"seeds": []}, "seeds is empty"),
        ({"seeds": [1, 2, 1]}, "seed 1 is repeated"),
        ({"executor": 4}, "concurrent.futures.Executor"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dr.compare(**{"learners": LEARNERS, "scenario": stream, "seeds": 2} | options)


def test_importing_the_package_leaves_out_the_slow_libraries():
    slow = {"scipy.special", "scipy.stats", "pandas", "matplotlib", "cvxpy", "tqdm"}
    code = f"import sys, dynregret; print(*sorted({slow} & sys.modules.keys()))"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert loaded.stdout.split() == []
