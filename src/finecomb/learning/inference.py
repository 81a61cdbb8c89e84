"""The one way that finecomb runs an ONNX network."""

import os

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def session(graph: bytes) -> onnxruntime.InferenceSession:
    """One thread, since a review has a worker a core."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Every input has a length of its own.
    options.log_severity_level = 3
    # The fused add-and-normalise is several times slower than its two parts.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
