"""Compiled vectors against NumPy, and the disk cache across processes."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import dynregret as dr
from dynregret._compile import Loop, interpreted, squared_distances


def as_arrays(results):
    return np.concatenate([np.ravel(part) for part in results])


@Loop
def products(x, square, tall, other):
    return x @ square, square @ x, tall @ x, (tall @ x) @ tall, squared_distances(tall, other)


@pytest.mark.parametrize(
    ("rows", "dim", "fixed"),
    [(1 + dim % 7, dim, (1 + dim % 7, dim)) for dim in (1, 2, 3, 6, 7, 8, 13)]
    + [(27, 27, (27,)), (8, 77, (8,)), (70, 3, (3,)), (9, 13, ()), (19, 37, ()), (3, 5, None)],
)
def test_matrix_products_agree_with_numpy_for_every_remainder(rows, dim, fixed):
    rng = np.random.default_rng(dim)
    inputs = [rng.normal(size=shape) for shape in (dim, (dim, dim), (rows, dim), (rows, dim))]
    ours, numpy = products.run(fixed, *inputs), products.source(*inputs)
    np.testing.assert_allclose(as_arrays(ours), as_arrays(numpy), rtol=0, atol=1e-11)


@Loop
def exponential(x):
    return np.exp(x)


def test_exp_is_right_to_the_last_bits_over_the_whole_range():
    x = np.random.default_rng(0).uniform(-708, 709, 100_000)
    x = np.concatenate([x, x / 1000])
    np.testing.assert_allclose(exponential(x), np.exp(x), rtol=2 * 2.0**-52)
    edges = np.array([0.0, -np.inf, -1e300, -746.0, 710.0, np.inf, np.nan])
    np.testing.assert_array_equal(exponential(edges), [1, 0, 0, 0, np.inf, np.inf, np.nan])
    assert exponential(np.array([-740.0]))[0] == pytest.approx(np.exp(-740.0), rel=0.02, abs=0)


@Loop
def clipped_sum(x, y):
    return np.maximum(0.0, np.clip(x + y, -1.0, 1.0))


def test_nan_survives_clipping_and_lengths_are_checked():
    assert np.isnan(clipped_sum(np.array([np.nan, 3.0]), np.zeros(2))).tolist() == [True, False]
    with pytest.raises(ValueError, match="differ in length"):
        clipped_sum(np.zeros(2), np.zeros(3))


@pytest.mark.parametrize(
    ("learner", "domain"),
    [
        (dr.OEGD(), dr.Ball(0.5, 0.1)),
        (dr.OMGD(1.0, 3), dr.Simplex()),
        (dr.SwordPlusPlus(), dr.Ball()),
    ],
)
def test_long_short_and_interpreted_runs_agree(learner, domain):
    """A long run is compiled for its dimension, and a short one is not."""
    problem = dr.scenarios.random_walk(rounds=5000, dim=7, reach=2, domain=domain)
    long = dr.play(learner, problem)
    head = dr.Problem(problem.losses[:60], domain)
    short = dr.play(long.learner, head)
    with interpreted():
        plain = dr.play(long.learner, head)
    np.testing.assert_allclose(short.decisions, long.decisions[:60], atol=1e-13)
    np.testing.assert_allclose(plain.decisions, long.decisions[:60], atol=1e-13)


def test_wide_runs_on_several_threads_agree_with_numpy():
    learner = dr.SwordPlusPlus(gradient_bound=2, smoothness=1)
    problems = [dr.scenarios.switching_regression(rounds=300, dim=dim) for dim in (1001, 1100)]
    with ThreadPoolExecutor(4) as threads:
        runs = list(threads.map(lambda problem: dr.play(learner, problem), problems * 4))
    with interpreted():
        expected = [dr.play(learner, problem) for problem in problems]
    for run, plain in zip(runs, expected * 4, strict=True):
        np.testing.assert_allclose(run.decisions, plain.decisions, rtol=0, atol=1e-13)


PLAY = "print(dr.play(dr.OGD(0.25), dr.Problem(dr.Linear([1.0]), dr.Box(-1, 1))).next_decision[0])"
FORBID_COMPILING = "import numba.core.compiler as c; c.compile_extra = None\n"


@pytest.fixture
def install(tmp_path):
    """A private copy of the package, and a function that runs code on it in a new process."""
    package = tmp_path / "dynregret"
    shutil.copytree(Path(dr.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))

    def run(code, **variables):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)} | variables
        environment.pop("NUMBA_CACHE_DIR", None)
        command = [sys.executable, "-c", f"import dynregret as dr\n{code}"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return package, run


def test_the_cache_serves_a_second_process_and_notices_an_edit_in_another_file(install):
    package, run = install
    assert run(PLAY) == "-0.25"
    assert run(FORBID_COMPILING + PLAY) == "-0.25"
    source = package / "learners" / "ogd.py"
    source.write_bytes(
        source.read_bytes().replace(b"step_size * gradient", b"step_size * 2 * gradient")
    )
    assert run(PLAY) == "-0.5"


@pytest.mark.parametrize(("suffix", "share"), [("nbi", 0), ("nbi", 0.5), ("nbc", 0), ("nbc", 0.5)])
def test_a_damaged_cache_is_rebuilt(install, suffix, share):
    package, run = install
    run(PLAY)
    (damaged,) = package.rglob(f"*play_rounds*.{suffix}")
    damaged.write_bytes(damaged.read_bytes()[: int(share * damaged.stat().st_size)])
    assert run(PLAY) == "-0.25"
    assert run(FORBID_COMPILING + PLAY) == "-0.25"


def test_it_runs_where_no_folder_can_be_written(install, tmp_path):
    package, run = install
    # A file in each folder's place refuses even a user whom permissions would not stop.
    for folder in [package, *(path for path in package.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    home = str(tmp_path / "home")
    assert run(PLAY, HOME=home, XDG_CACHE_HOME=home) == "-0.25"
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_users_class_is_never_cached_on_disk(install):
    package, run = install
    own = """
class Still(dr.Learner):
    compiled = True
    def update(self, state, gradient, domain):
        return state
"""
    assert run(own + PLAY.replace("dr.OGD(0.25)", "Still()")) == "0.0"
    assert not list(package.rglob("*_rounds*.nbi"))


def test_every_buffer_is_freed(install):
    runs = """
from numba.core.runtime import rtsys
problem = dr.scenarios.switching_regression(rounds=50, dim=70)
dr.play(dr.SwordPlusPlus(), problem)
stats = rtsys.get_allocation_stats()
print(stats.mi_alloc > 50, stats.mi_alloc - stats.mi_free)
"""
    assert install[1](runs, NUMBA_NRT_STATS="1") == "True 0"


def test_everything_runs_with_numbas_compiler_switched_off(install):
    verdicts = "run = dr.play(dr.SwordPlusPlus(), dr.scenarios.random_walk(rounds=9))\n"
    verdicts += "print({check.verdict for check in dr.verify(run).values()})"
    assert install[1](verdicts, NUMBA_DISABLE_JIT="1") == "{'holds'}"


def test_only_numbas_public_modules_are_imported():
    public = {"numba", "numba.extending", "numba.core", "numba.core.errors"}  # core: for cgutils
    for path in Path(dr.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert set(re.findall(r"(?:from|import) (numba[\w.]*)", source)) <= public, path
        assert set(re.findall(r"from numba.core import (.*)", source)) <= {"cgutils"}, path


def test_import_loads_no_heavy_library(install):
    heavy = "{'cvxpy', 'matplotlib', 'pandas', 'scipy.optimize', 'scipy.stats', 'tqdm'}"
    assert install[1](f"import sys; print({heavy} & set(sys.modules))") == "set()"
