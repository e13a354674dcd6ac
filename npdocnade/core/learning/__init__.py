"""Layers, optimizers, the training loop and the gradient checker."""
