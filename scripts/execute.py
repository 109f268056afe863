"""Execute one notebook with papermill, in place, and regenerate its share of figures/.

With NAME=VALUE settings, the notebook and its figures go to build/ instead. A notebook that fails
changes nothing.
"""

import argparse
import logging
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import papermill
from nbformat import NotebookNode

from scripts import kernel, parameters, records

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(path: Path, settings: list[str]) -> list[Path]:
    """Return the files written, the notebook first."""
    source = nbformat.read(path, as_version=4)
    values = parameters.parse(settings, parameters.defaults(source))
    root = path.parent.parent
    figures, target = root / "figures", path
    if values:
        folder = root / "build" / path.stem
        figures, target = folder / "figures", folder / path.name
    with tempfile.TemporaryDirectory() as staging:
        kernel.configure(records.WRITE_TO, Path(staging))
        os.environ[records.REPLACING] = str(figures)
        executed = papermill.execute_notebook(
            _repeatable(source),
            None,
            parameters=values,
            cwd=path.parent.resolve(),
            progress_bar=False,
            execution_timeout=kernel.CELL_SECONDS,
            kernel_manager_class=kernel.PatientManager,
            extra_arguments=["--log-level=ERROR", "--HistoryManager.enabled=False"],
        )
        written = _install(path.stem, Path(staging), figures)
    nbformat.write(_repeatable(executed), target)
    return [target, *written]


def _repeatable(notebook: NotebookNode) -> NotebookNode:
    """Drop whatever differs from run to run: ids, timings, versions and the timing of flushes."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
        kept = {key: cell.metadata[key] for key in ("tags", "jupyter") if cell.metadata.get(key)}
        cell.metadata = nbformat.from_dict(kept)
        if cell.cell_type == "code":
            cell.outputs = _merge_streams(cell.outputs)
    return notebook


def _merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    merged = []
    for output in outputs:
        if merged and output.output_type == "stream" and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def _install(notebook: str, staging: Path, figures: Path) -> list[Path]:
    """Replace the notebook's earlier files in `figures` with the staged ones."""
    staged, stored = records.by_notebook(staging), records.by_notebook(figures)
    if list(staged) != [notebook]:
        raise ValueError(f'the notebook must call Publisher("{notebook}"), named as its file')
    made = staged[notebook]["figures"].keys()
    earlier = stored.pop(notebook, {"figures": {}})["figures"].keys()
    for other, record in stored.items():
        if taken := made & record["figures"].keys():
            raise ValueError(f"{other} already makes the figure {min(taken)!r}")
    for name in earlier - made:
        for file in records.figure_files(figures, name):
            file.unlink(missing_ok=True)
    shutil.copytree(staging / "data", figures / "data", dirs_exist_ok=True)
    for picture in staging.glob("*.*"):
        shutil.copy(picture, figures)
    files = [file for name in made for file in records.figure_files(figures, name)]
    return [records.data_path(figures, notebook), *files]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--stamp", type=Path, help="for make: touch this, and list its outputs")
    arguments = parser.parse_args()
    logging.getLogger("papermill").setLevel(logging.ERROR)
    started = time.monotonic()
    try:
        written = execute(arguments.notebook.resolve(), arguments.settings)
    except (OSError, ValueError, papermill.PapermillExecutionError) as error:
        sys.exit(f"{arguments.notebook}: {error}")
    names = [os.path.relpath(file) for file in written]
    if stamp := arguments.stamp:
        # The empty rule makes a deleted output a reason to run again, not an error.
        outputs = " ".join(names[1:])
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.with_suffix(".d").write_text(f"{stamp}: {outputs}\n{outputs}:\n")
        stamp.touch()
    print(f"executed {names[0]} in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
