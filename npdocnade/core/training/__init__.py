"""The training loop, its checkpoints, and work in parallel."""
