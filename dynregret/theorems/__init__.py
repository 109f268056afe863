"""One file for each result: its source, statement, hypotheses and the lines of its proof."""
