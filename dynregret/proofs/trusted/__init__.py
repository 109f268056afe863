"""All that must be right for "proved" to be true. It computes in fractions, and has no solver.

Read it in this order: `algebra`, `tracer`, `statement`, `window`, `inequalities`, `certificate`.
`repetition` serves one kind of lemma.
"""
