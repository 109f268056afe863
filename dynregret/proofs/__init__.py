"""Proofs for every problem and horizon, and exact worst cases. docs/proofs.md has the method.

A proof is believed on the word of `trusted` alone. All the rest only searches for one, or shows it.
"""
