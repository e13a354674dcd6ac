"""What both commands share: options, messages, progress and the HTML page."""
