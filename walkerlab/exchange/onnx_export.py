"""A policy as an ONNX model: raw float32 observations [batch, n] in, and actions out."""

from typing import Any

import numpy as np

from walkerlab.errors import LabError
from walkerlab.policy import Policy

OPSET = 17


def onnx_bytes(policy: Policy) -> bytes:
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError:
        raise LabError("Exporting to ONNX needs the onnx package: pip install onnx") from None
    nodes: list[Any] = []
    constants: list[Any] = []

    def then(operator: str, *numbers: Any) -> None:
        names = [f"constant_{len(constants) + n}" for n in range(len(numbers))]
        constants.extend(map(numpy_helper.from_array, (np.array(n, "f") for n in numbers), names))
        before = nodes[-1].output[0] if nodes else "observation"
        nodes.append(helper.make_node(operator, [before, *names], [f"value_{len(nodes)}"]))

    then("Sub", policy.input_mean)
    then("Mul", policy.input_scale)
    then("Clip", -policy.input_limit, policy.input_limit)
    for layer in policy.layers[:-1]:
        then("Gemm", *layer)
        then(policy.hidden.capitalize())
    then("Gemm", *policy.layers[-1])
    if policy.output == "tanh":
        then("Tanh")
    else:
        then("Clip", -1, 1)
    nodes[-1].output[0] = "action"
    observation, action = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size])
        for name, size in (
            ("observation", len(policy.input_mean)),
            ("action", len(policy.layers[-1][1])),
        )
    )
    model = helper.make_model_gen_version(
        helper.make_graph(nodes, "policy", [observation], [action], constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="walkerlab",
        doc_string=f"Hold each action for {policy.action_repeat} simulator steps.",
    )
    about = {"action_repeat": str(policy.action_repeat), "task": policy.world.task}
    helper.set_model_props(model, about | {"alterations": policy.world.alterations})
    return bytes(model.SerializeToString())
