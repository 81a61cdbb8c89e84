"""Loading the two networks from disk. rapidocr's own code, which can download, never runs."""

import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import onnxruntime

from finecomb.reading.ocr.quantise import quantise


@cache
def network(task: str) -> onnxruntime.InferenceSession:
    """One thread each, since a review has a worker a core."""
    cv2.setNumThreads(0)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Every line has a width of its own.
    options.log_severity_level = 3
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{task}_small.onnx")
    model = Path(str(path)).read_bytes()
    return onnxruntime.InferenceSession(
        quantise(model) if task == "rec" else model, options, providers=["CPUExecutionProvider"]
    )
