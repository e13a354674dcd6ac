"""DocNADE topic models in plain NumPy."""
