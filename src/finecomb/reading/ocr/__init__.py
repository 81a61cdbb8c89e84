"""OCR with the PP-OCR models that come in rapidocr's wheel: find the lines, then read each."""
