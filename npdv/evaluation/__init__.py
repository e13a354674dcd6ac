"""The paper's genre classification, and the baselines beside it."""
