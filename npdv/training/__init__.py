"""From word ids to a trained parent model."""
