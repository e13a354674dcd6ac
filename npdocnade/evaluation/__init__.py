"""The paper's measures, and the baselines beside them."""
