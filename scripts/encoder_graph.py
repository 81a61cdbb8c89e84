"""The fine-tuned weights as an ONNX graph for one sentence, in onnxruntime's fused 8-bit operators."""

import itertools
from collections.abc import Mapping

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_HEADS = 12
_FUSED = "com.microsoft"


class _Builder:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes, self.constants = [], []
        self._numbers = itertools.count()

    def node(self, kind: str, *inputs: str | np.ndarray, **attributes) -> str:
        """Add an operator. An array among its inputs becomes a constant."""
        names = []
        for each in inputs:
            names.append(each if isinstance(each, str) else f"c{next(self._numbers)}")
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(np.ascontiguousarray(each), names[-1]))
        self.nodes.append(helper.make_node(kind, names, [output := f"v{next(self._numbers)}"], **attributes))
        return output

    def linear(self, states: str, name: str) -> str:
        weight, scale, bias = (self.weights[f"{name}.{part}"] for part in ("weight", "weight.scale", "bias"))
        return self.node("DynamicQuantizeMatMul", states, weight.T, scale, "", bias, domain=_FUSED)

    def add_and_norm(self, states: str, other: str, name: str) -> str:
        parts = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", self.node("Add", states, other), *parts, epsilon=1e-12)

    def layer(self, states: str, name: str) -> str:
        projected = self.linear(states, f"{name}.attend")
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [projected], parts, axis=2))
        mixed = self.node("MultiHeadAttention", *parts, num_heads=_HEADS, domain=_FUSED)
        states = self.add_and_norm(states, self.linear(mixed, f"{name}.merge"), f"{name}.first_norm")
        wide = self.node("Gelu", self.linear(states, f"{name}.widen"), domain=_FUSED)
        return self.add_and_norm(states, self.linear(wide, f"{name}.narrow"), f"{name}.second_norm")


def encoder_graph(weights: Mapping[str, np.ndarray]) -> bytes:
    graph = _Builder(weights)
    node = graph.node
    steps = node("Cast", node("Gather", weights["words.weight"], "pieces"), to=TensorProto.FLOAT)
    words = node("Mul", steps, node("Gather", weights["words.weight.scale"][:, None], "pieces"))
    places = node("Gather", weights["positions.weight"], "places")
    states = graph.add_and_norm(
        words, node("Add", places, node("Gather", weights["types.weight"], "types")), "norm"
    )
    for layer in sorted({name.split(".")[1] for name in weights if name.startswith("layers.")}):
        states = graph.layer(states, f"layers.{layer}")
    by_token = node("Add", node("MatMul", states, weights["head.weight"].T), weights["head.bias"])
    logits = node("ReduceLogSumExp", by_token, axes=[1], keepdims=0)

    shapes = {"pieces": [1, "length"], "places": ["length"], "types": ["length"]}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, shape) for name, shape in shapes.items()]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, len(weights["head.bias"])])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=9,
    ).SerializeToString()
