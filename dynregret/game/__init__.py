"""The game between a learner and the losses: as one run, or as a stream."""
