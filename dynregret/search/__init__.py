"""The search for a counterexample: `falsify`, and the families of instances that it tries."""
