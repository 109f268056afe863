"""One small table, as plain text, HTML or LaTeX. Every cell stays text."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

from .latex import escape


@dataclass(frozen=True)
class TextTable:
    """`alignment` has an "l" or an "r" for each column. `notes` follow the table."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    notes: Sequence[str] = ()

    def text(self) -> str:
        lines = [[" ".join(cell.splitlines()) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        layout = "  ".join(
            f"{{:{'<' if side == 'l' else '>'}{width}}}"
            for side, width in zip(self.alignment, widths, strict=True)
        )
        return "\n".join([*(layout.format(*line).rstrip() for line in lines), *self.notes])

    def html(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            sides = ("left" if side == "l" else "right" for side in self.alignment)
            return "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )

        body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in self.rows)
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        table = (
            f"<table><thead><tr>{line(self.header, 'th')}</tr></thead><tbody>{body}</tbody></table>"
        )
        # The classes keep MathJax from typesetting a label that holds dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'

    def latex(self) -> str:
        """A tabular environment that needs no package."""
        header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in (self.header, *self.rows))
        begin = rf"\begin{{tabular}}{{{self.alignment}}}"
        return "\n".join(
            [begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""]
        )


class Tabular:
    """A result that shows itself as its `_table`."""

    def _table(self) -> TextTable:
        raise NotImplementedError

    def to_latex(self) -> str:
        """The table as a tabular environment, with the labels escaped."""
        return self._table().latex()

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()
