"""Executing, checking and exporting a small notebook in a temporary project."""

import shutil
import subprocess
import sys

import nbformat
import pytest
import typst
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from scripts import paper, parameters, records, site

NOTEBOOK = "notebooks/01_trial.ipynb"
CELLS = [
    "import matplotlib.pyplot as plt\nfrom scripts.publish import Publisher\n"
    "publish = Publisher('01_trial')",
    "print('rounds', flush=True)\nprint(rounds)",
    "plt.plot([0, 1.5 * rounds])\npublish.figure('trial')",
    "publish.numbers(third=step / 3)",
]


def parameters_cell(source):
    return new_code_cell(source, metadata={"tags": ["parameters"]})


def script(name, project, *arguments):
    command = [sys.executable, "-m", f"scripts.{name}", project / NOTEBOOK, *arguments]
    return subprocess.run(command, cwd=records.ROOT, capture_output=True, text=True)


def contents(project):
    files = [*project.glob("notebooks/*.ipynb"), *project.glob("figures/**/*.*")]
    return {path: path.read_bytes() for path in files}


def edit(project, old, new):
    text = (project / NOTEBOOK).read_text("utf-8")
    assert old in text
    (project / NOTEBOOK).write_text(text.replace(old, new), "utf-8")


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    (root / "notebooks").mkdir()
    prose = new_markdown_cell("# Trial\n[top](01_trial.ipynb#Trial) [PDF](../figures/trial.pdf)")
    cells = [prose, parameters_cell("rounds = 4\nstep = 1.0"), *map(new_code_cell, CELLS)]
    nbformat.write(new_notebook(cells=cells), root / NOTEBOOK)
    result = script("execute", root)
    assert result.returncode == 0, result.stderr
    return root


@pytest.fixture
def project(executed, tmp_path):
    return shutil.copytree(executed, tmp_path / "project")


def test_executing_again_repeats_every_byte(project):
    before = contents(project)
    assert len(before) == 5
    assert script("execute", project).returncode == 0
    assert contents(project) == before


def test_a_change_in_the_last_bits_is_not_written_but_a_change_of_style_is(project):
    def figures():
        return {
            path.name: data for path, data in contents(project).items() if path.suffix != ".ipynb"
        }

    before = figures()
    edit(project, "1.5 * rounds", "1.500001 * rounds")
    edit(project, "step / 3", "step / 3.000001")
    assert script("execute", project).returncode == 0
    assert figures() == before
    edit(project, "* rounds])", "* rounds], color='red')")
    assert script("execute", project).returncode == 0
    changed = {name for name, data in figures().items() if data != before[name]}
    assert changed == {"trial.pdf", "trial.png", "trial.json"}


def test_the_check_fails_on_just_the_changed_cells_and_writes_nothing(project):
    edit(project, "print(rounds)", "print(rounds + 1)")
    edit(project, "1.5 * rounds", "1.501 * rounds")
    before = contents(project)
    result = script("check", project)
    assert result.returncode == 1 and "2 failed, 3 passed" in result.stdout
    assert "stored 6.0, computed 6.004" in result.stdout
    assert contents(project) == before


def test_other_parameters_go_to_the_build_folder(project):
    before = contents(project)
    assert script("execute", project, "step=3e-3").returncode == 0
    record = records.by_notebook(project / "build/01_trial/figures")["01_trial"]
    assert record["numbers"] == {"third": 0.001}
    assert contents(project) == before


def test_a_failing_notebook_changes_nothing(project):
    edit(project, "1.5 * rounds", "2 * rounds")
    edit(project, "step / 3", "step / 0")
    before = contents(project)
    result = script("execute", project)
    assert result.returncode == 1 and "ZeroDivisionError" in result.stderr
    assert contents(project) == before


def test_a_kernel_that_lingers_after_its_last_reply_is_not_interrupted(project):
    # papermill's last request is for the kernel's info; a busy machine delays the kernel like this.
    linger = """
import time
handlers = get_ipython().kernel.shell_handlers
async def slowly(*request, reply=handlers["kernel_info_request"]):
    await reply(*request)
    time.sleep(1)
handlers["kernel_info_request"] = slowly
"""
    notebook = nbformat.read(project / NOTEBOOK, as_version=4)
    notebook.cells.append(new_code_cell(linger))
    nbformat.write(notebook, project / NOTEBOOK)
    result = script("execute", project)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_renamed_figure_leaves_nothing_behind(project):
    edit(project, "figure('trial')", "figure('renamed')")
    assert script("execute", project).returncode == 0
    assert {path.stem for path in contents(project)} == {"01_trial", "renamed"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("round=5", "unknown parameter 'round': the notebook has rounds"),
        ("rounds=many", "rounds takes a value like 4"),
        ("rounds=2.5", "rounds takes a value like 4"),
    ],
)
def test_a_misspelt_or_mistyped_parameter_is_refused(setting, message):
    with pytest.raises(ValueError, match=message):
        parameters.parse([setting], {"rounds": 4})


def test_parameters_take_the_types_of_their_defaults():
    values = parameters.parse(
        ["rounds=1e3", "step=1", "tag=7"], {"rounds": 4, "step": 0.5, "tag": ""}
    )
    assert repr(values) == "{'rounds': 1000, 'step': 1.0, 'tag': '7'}"


def test_a_value_derived_in_the_parameters_cell_is_refused():
    notebook = new_notebook(cells=[parameters_cell("rounds = 4\nstep = 1 / rounds")])
    with pytest.raises(ValueError, match="move `step = 1 / rounds`"):
        parameters.defaults(notebook)


def test_the_paper_repeats_and_fails_on_a_missing_figure(project):
    (project / "paper").mkdir()
    (project / "paper/main.typ").write_text(
        '#set document(date: none)\n#image("/figures/trial.pdf")\n'
        '#json("/figures/data/01_trial.json").numbers.third'
    )
    assert paper.build(project) == paper.build(project)
    (project / "figures/trial.pdf").unlink()
    with pytest.raises(typst.TypstError, match=r"trial\.pdf"):
        paper.build(project)


def test_the_site_links_pages_and_copies_linked_files(project):
    index = site.build(project)
    assert 'href="notebooks/01_trial.html">Trial<' in index.read_text(encoding="utf-8")
    page = (index.parent / "notebooks/01_trial.html").read_text(encoding="utf-8")
    assert 'href="01_trial.html#Trial"' in page and 'href="../index.html"' in page
    assert (index.parent / "figures/trial.pdf").is_file()


def test_the_site_follows_links_to_headings_and_folders(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/claim.py").touch()
    (tmp_path / "README.md").write_text("# Trial\n[code](source)\n## A loss, of one's own\n")
    folder = site.build(tmp_path).parent
    assert 'id="a-loss-of-ones-own"' in (folder / "README.html").read_text(encoding="utf-8")
    assert (folder / "source/claim.py").is_file()
