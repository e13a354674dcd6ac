"""What both packages use. Nothing here knows either model."""

__version__ = "0.1.0"
