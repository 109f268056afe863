"""The committed files agree with each other."""

import ast
import tomllib
from collections import Counter
from pathlib import Path

import nbformat
import pytest
import yaml
from packaging.requirements import Requirement

from scripts import paper, parameters, provenance, records

ROOT = records.ROOT
FIGURES = ROOT / "figures"
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIRED = PROJECT["dependencies"] + EXTRAS["notebooks"] + EXTRAS["test"] + EXTRAS["dask"]
CONDA_NAMES = {
    "jupyter-client": "jupyter_client",
    "matplotlib": "matplotlib-base",
    "typst": "typst-py",
}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def test_the_conda_environment_lists_the_same_dependencies():
    *from_conda, from_pip = yaml.safe_load(text("environment.yml"))["dependencies"]
    wanted = {"python" + PROJECT["requires-python"], "make", "pip"}
    for one in map(Requirement, REQUIRED):
        wanted.add(f"{CONDA_NAMES.get(one.name, one.name)}{one.specifier}")
    assert {*from_conda, *from_pip["pip"]} == wanted


def test_the_lock_pins_every_dependency_within_its_range():
    pins = [Requirement(line) for line in text("requirements.lock").splitlines()]
    for wanted in map(Requirement, REQUIRED):
        versions = [str(pin.specifier).lstrip("=") for pin in pins if pin.name == wanted.name]
        assert versions and all(version in wanted.specifier for version in versions), wanted


def test_the_citation_names_this_version():
    assert yaml.safe_load(text("CITATION.cff"))["version"] == PROJECT["version"]


@each_notebook
def test_every_cell_was_executed_in_order(path):
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1))


@each_notebook
def test_a_notebook_has_parameters(path):
    assert parameters.defaults(nbformat.read(path, as_version=4))


@each_notebook
def test_every_image_is_a_published_figure(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    images = [output for output in outputs if "image/png" in output.get("data", {})]
    published = records.by_notebook(FIGURES)[path.stem]["figures"]
    assert [image.metadata.get("figure") for image in images] == list(published)


@each_notebook
def test_no_cell_shows_a_warning_or_an_error(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    assert not [one for one in outputs if one.output_type == "error" or one.get("name") == "stderr"]


def test_the_figures_folder_holds_exactly_what_the_notebooks_make():
    made = {FIGURES / "README.md"}
    for notebook in NOTEBOOKS:
        record = records.data_path(FIGURES, notebook.stem)
        made.add(record)
        for name in records.read(record)["figures"]:
            made.update(records.figure_files(FIGURES, name))
    assert set(filter(Path.is_file, FIGURES.rglob("[!.]*"))) == made


def test_the_provenance_table_is_current():
    assert text("figures/README.md") == provenance.page(FIGURES)


def test_the_paper_finds_every_figure_and_number_that_it_wants():
    assert paper.build(ROOT).startswith(b"%PDF")


def test_no_figure_has_a_type_3_font():
    assert not [path.name for path in FIGURES.glob("*.pdf") if b"/Type3" in path.read_bytes()]


SOURCES = {path: ast.parse(path.read_bytes()) for path in (ROOT / "dynregret").rglob("*.py")}
# A part of the package may import only from those before it.
LAYERS = """
_compile _support plots interval domains losses problem learners game storage checks theorems
search proofs experiments
"""


def test_imports_run_one_way():
    layers, upward = LAYERS.split(), []
    for path, tree in SOURCES.items():
        *package, module = path.relative_to(ROOT / "dynregret").with_suffix("").parts
        here = [*package, module][0]
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level > len(package) and here in layers:
                targets = [node.module] if node.module else [alias.name for alias in node.names]
                later = layers[layers.index(here) + 1 :]
                upward += [(path.name, name) for name in targets if name.split(".")[0] in later]
    assert upward == []


def test_no_two_classes_share_a_name():
    nodes = [node for tree in SOURCES.values() for node in tree.body]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
