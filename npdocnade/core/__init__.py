"""What both packages use. Nothing here knows either model."""
