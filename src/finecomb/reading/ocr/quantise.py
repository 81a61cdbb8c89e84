"""Rewriting the line reader's large multiplications in whole numbers, which processors do faster."""

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_LEVELS = 63
"""Seven bits, since sums of eight-bit products overflow on processors without VNNI."""
_LEAST_WEIGHTS = 18_000


def quantise(model: bytes) -> bytes:
    """Each large 1x1 convolution or matrix product that is followed by a bias becomes one int8 product."""
    network = onnx.load_model_from_string(model)
    graph = network.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    adds = {node.input[0]: node for node in graph.node if node.op_type == "Add" and node.input[1] in weights}
    nodes, merged = [], set()
    for node in graph.node:
        add = adds.get(node.output[0])
        matrix = _matrix(node, weights) if add else None
        if add and matrix is not None:
            bias = numpy_helper.to_array(weights[add.input[1]]).ravel()
            nodes += _product(graph, node, add.output[0], matrix, bias)
            merged.add(add.output[0])
        elif node.output[0] not in merged:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    network.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return bytes(network.SerializeToString())


def _matrix(node: onnx.NodeProto, weights: dict[str, onnx.TensorProto]) -> NDArray[np.float32] | None:
    if node.op_type not in ("Conv", "MatMul") or node.input[1] not in weights:
        return None
    array = numpy_helper.to_array(weights[node.input[1]])
    if node.op_type == "MatMul":
        return array if array.shape[1] > 1_000 else None  # The alphabet's. Attention is small, and sensitive.
    # The narrow ones work on a single pixel.
    wide = (
        array.shape[2:] == (1, 1)
        and array.size >= _LEAST_WEIGHTS
        and max(array.shape) <= 2 * min(array.shape[:2])
    )
    return array[:, :, 0, 0].T if wide else None


def _product(
    graph: onnx.GraphProto,
    node: onnx.NodeProto,
    output: str,
    matrix: NDArray[np.float32],
    bias: NDArray[np.float32],
) -> list[onnx.NodeProto]:
    scale = np.maximum(np.abs(matrix).max(axis=0), np.float32(1e-12)) / _LEVELS
    whole = np.rint(matrix / scale).astype(np.int8)
    given = {"whole": whole, "scale": scale, "zero": np.zeros(len(scale), np.int8), "bias": bias}
    graph.initializer.extend(
        numpy_helper.from_array(array, f"{output}.{role}") for role, array in given.items()
    )
    source, result = (f"{output}.in", f"{output}.out") if node.op_type == "Conv" else (node.input[0], output)
    inputs = [source, *(f"{output}.{role}" for role in given)]
    product = helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain="com.microsoft")
    if node.op_type == "MatMul":
        return [product]
    # A product wants the channels last. onnxruntime cancels the transpositions between two of them.
    return [
        helper.make_node("Transpose", [node.input[0]], [source], perm=[0, 2, 3, 1]),
        product,
        helper.make_node("Transpose", [result], [output], perm=[0, 3, 1, 2]),
    ]
