"""Word processors' formats, read as the final text with its automatic numbers."""
