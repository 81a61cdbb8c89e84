"""Loading the two networks from disk. rapidocr's own code, which can download, never runs."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import cv2

from finecomb.learning.inference import session
from finecomb.reading.ocr.quantise import quantise


@cache
def network(task: str) -> Any:
    cv2.setNumThreads(0)  # A review has a worker a core.
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{task}_small.onnx")
    model = Path(str(path)).read_bytes()
    return session(quantise(model) if task == "rec" else model)
