"""From word ids to a trained model."""
