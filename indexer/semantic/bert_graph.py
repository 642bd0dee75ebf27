"""The layers of a model of the BERT family as a graph of ONNX Runtime's fused operators.

The usual exporters need PyTorch, which is thirty times the size of this extra.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper, parser

_FUSED = "com.microsoft"
_IR_VERSION = 8


@dataclass(frozen=True, slots=True)
class Layout:
    """What a family calls the weights of a layer."""

    layer: str = "encoder.layer.{}."
    attention: tuple[str, ...] = tuple(f"attention.self.{x}" for x in ("query", "key", "value"))
    attended: str = "attention.output.dense"
    first_norm: str = "attention.output.LayerNorm"
    widen: str = "intermediate.dense"
    narrow: str = "output.dense"
    second_norm: str = "output.LayerNorm"
    first_position: int = 0
    relative_bias: str = ""


LAYOUTS = {
    "bert": Layout(),
    "roberta": Layout(first_position=2),
    "xlm-roberta": Layout(first_position=2),
    "camembert": Layout(first_position=2),
    "mpnet": Layout(
        attention=tuple(f"attention.attn.{x}" for x in "qkv"),
        attended="attention.attn.o",
        first_norm="attention.LayerNorm",
        first_position=2,
        relative_bias="encoder.relative_attention_bias.weight",
    ),
}


def build_graph(
    config: dict[str, Any], weight: Callable[[str], np.ndarray], *, quantised: bool
) -> bytes:
    """From `embedded` tokens, their `lengths` and MPNet's `bias` to the last hidden `states`."""
    layout, graph = LAYOUTS[config["model_type"]], _Graph(config, weight, quantised)
    states = graph.norm("embeddings.LayerNorm", "embedded")
    masks = ["", "" if quantised else "lengths", "bias" if layout.relative_bias else ""]
    for number in range(config["num_hidden_layers"]):
        at = layout.layer.format(number)
        asked = [graph.linear(at + name, states) for name in layout.attention]
        heads = config["num_attention_heads"]
        attended = graph.node("MultiHeadAttention", [*asked, *masks], _FUSED, num_heads=heads)
        attended = graph.linear(at + layout.attended, attended)
        states = graph.norm(at + layout.first_norm, attended, states)
        wide = graph.node("Gelu", [graph.linear(at + layout.widen, states)], _FUSED)
        states = graph.norm(at + layout.second_norm, graph.linear(at + layout.narrow, wide), states)
    kinds = {"embedded": TensorProto.FLOAT, "lengths": TensorProto.INT32, "bias": TensorProto.FLOAT}
    return graph.serialised({name: kinds[name] for name in ("embedded", *masks) if name}, states)


def product_graph() -> bytes:
    """The product of two 8-bit matrices, `a` and `b`."""
    return parser.parse_model(
        f'<ir_version: {_IR_VERSION}, opset_import: ["": 17]>'
        "product (uint8[M, K] a, int8[K, N] b) => (int32[M, N] c) { c = MatMulInteger(a, b) }"
    ).SerializeToString()


class _Graph:
    def __init__(
        self, config: dict[str, Any], weight: Callable[[str], np.ndarray], quantised: bool
    ) -> None:
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._weight = weight
        self._quantised = quantised
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, operator: str, inputs: list[str], domain: str = "", **settings: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **settings))
        return output

    def linear(self, name: str, source: str) -> str:
        matrix, bias = self._weight(f"{name}.weight"), self._constant(self._weight(f"{name}.bias"))
        if not self._quantised:
            return self.node("Add", [self.node("MatMul", [source, self._constant(matrix.T)]), bias])
        scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127  # one for each output
        rounded = np.rint(matrix / scales[:, None]).astype(np.int8).T
        constants = map(self._constant, (rounded, scales, np.zeros(len(scales), np.int8)))
        return self.node("DynamicQuantizeMatMul", [source, *constants, bias], _FUSED)

    def norm(self, name: str, source: str, skipped: str = "") -> str:
        terms = [self._constant(self._weight(f"{name}.{part}")) for part in ("weight", "bias")]
        source = self.node("Add", [source, skipped]) if skipped else source
        return self.node("LayerNormalization", [source, *terms], epsilon=self._epsilon)

    def serialised(self, inputs: dict[str, int], output: str) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=_IR_VERSION)
        return model.SerializeToString()

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
