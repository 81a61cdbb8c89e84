"""Word processors' formats, read as the final text: insertions in, deletions out, automatic numbers as shown."""
