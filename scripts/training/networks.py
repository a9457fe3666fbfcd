"""The three networks, what counts as their error, and how their weights are moved."""

import math
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn
from torch.nn import functional

from scripts.training.styles import MOST_PIPS
from vision.reader.inputs import CROP_PX, USUAL_SLANT_ERROR

Network = Any
Tensor = Any
KERNEL_NORM = 1.5
"""About the length that training gives to one filter of a convolution."""


def _layer(before: int, after: int, kernel: int, stride: int = 1, padding: int = 1) -> Network:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, padding, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)
    )


def finder() -> Network:
    """For each cell of a picture: whether a face is centred there, and its offset and size."""
    body = nn.Sequential(_layer(3, 16, 4, 2), _layer(16, 16, 3, 2), _layer(16, 32, 4, 2))
    head = nn.Sequential(_layer(32, 32, 3), _layer(32, 32, 3), nn.Conv2d(32, 4, 1))
    nn.init.constant_(head[-1].bias[:1], -3)
    return nn.ModuleDict({"body": body, "head": head})


def classifier() -> Network:
    """For one crop: its kind (3), value (6), offset (2), size, angle (2) and slant (2)."""
    body = nn.Sequential(_layer(6, 24, 4, 2), _layer(24, 40, 4, 2), _layer(40, 48, 3))
    narrowing = (_layer(48, 64, 4, 2), _layer(64, 96, 3), _layer(96, 96, 3, padding=0), _layer(96, 128, 3, padding=0))
    head = nn.Sequential(*narrowing, nn.Conv2d(128, 16, 1))
    # Marking the top face's pips is asked for in training only: it teaches the body far sooner than the value does.
    return nn.ModuleDict({"body": body, "head": head, "pips": nn.Conv2d(48, 1, 3, padding=1)})


def fine_classifier() -> Network:
    """The classifier of the second stage. It also says whether the face is a side, and how far off its slant may be."""
    network = classifier()
    network["head"][-1] = nn.Conv2d(128, 18, 1)
    # The first layer has learnt what it can, and training it would take a quarter of the time.
    network["body"][0] = nn.Sequential(nn.Conv2d(6, 24, 4, 2, 1), nn.ReLU(inplace=True)).requires_grad_(False)
    del network["pips"]
    return network


def counter() -> Network:
    """For one crop that a face nearly fills: its value (6)."""
    body = nn.Sequential(_layer(6, 24, 4, 2), _layer(24, 24, 3), _layer(24, 32, 4, 2), _layer(32, 32, 3))
    narrowing = (_layer(32, 48, 4, 2), _layer(48, 64, 3, padding=0), _layer(64, 72, 3, padding=0))
    head = nn.Sequential(*narrowing, nn.Conv2d(72, 6, 1))
    return nn.ModuleDict({"body": body, "head": head, "pips": nn.Conv2d(32, 1, 3, padding=1)})


def restore(network: Network, weights: Path, examples: Tensor) -> None:
    """Make the network answer as an exported one does. Export merges the batch norms, so `examples` set them anew."""
    graph = onnx.load(weights).graph
    stored = {item.name: torch.tensor(onnx.numpy_helper.to_array(item)) for item in graph.initializer}
    convolutions = [[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"]
    with torch.no_grad():
        for layer, (kernel, bias) in zip([*network["body"], *network["head"]], convolutions, strict=True):
            _restore_layer(layer, kernel, bias, examples)
            examples = layer.eval()(examples)


def _restore_layer(layer: Network, kernel: Tensor, bias: Tensor, examples: Tensor) -> None:
    convolution = layer[0] if isinstance(layer, nn.Sequential) else layer
    if convolution.bias is None:
        gain, norm = KERNEL_NORM / kernel.flatten(1).norm(dim=1).clamp(min=1e-6), layer[1]
        convolution.weight.copy_(kernel * gain[:, None, None, None])
        norm.running_var, norm.running_mean = torch.var_mean(convolution(examples), dim=(0, 2, 3))
        norm.weight.copy_((norm.running_var + norm.eps).sqrt() / gain)
        norm.bias.copy_(norm.running_mean / gain + bias)
    else:
        convolution.weight.zero_()[: len(kernel)] = kernel
        convolution.bias.zero_()[: len(bias)] = bias


def finder_losses(network: Network, windows: Tensor, wanted: Tensor) -> Tensor:
    answer = network["head"](network["body"](windows))
    surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], wanted[:, 0], reduction="none")
    presence = surprise * wanted[:, 1] * (1 + wanted[:, 0])
    miss = functional.smooth_l1_loss(answer[:, 1:], wanted[:, 3:], reduction="none", beta=0.1)
    placing = (miss[:, 0] + miss[:, 1] + 3 * miss[:, 2]) * wanted[:, 2]
    return (presence + 0.5 * placing).sum(dim=(1, 2)) / 10


def classifier_losses(network: Network, crops: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """For each crop, the error in kind and value, and the error in everything else."""
    features = network["body"](crops)
    answer = network["head"](features).flatten(1)
    kind = functional.cross_entropy(answer[:, :3], wanted[:, 0].long(), reduction="none")
    value = functional.cross_entropy(answer[:, 3:9], wanted[:, 1].long(), reduction="none")
    miss = functional.smooth_l1_loss(answer[:, 9:16], wanted[:, 3:10], reduction="none", beta=0.05)
    placing = miss @ torch.tensor([1.5, 1.5, 1.5, 0.2, 0.2, 1.2, 1.2]) * wanted[:, 2]
    if "pips" in network:
        return kind + value, placing + 4 * _marking_losses(network, features, wanted[:, 11:]) * wanted[:, 2]
    centred, upward = wanted[:, 2] == 1, wanted[:, 10]
    side = functional.binary_cross_entropy_with_logits(answer[:, 16], (upward < 0.5).float(), reduction="none")
    side = side * (centred & ((upward < 0.45) | (upward > 0.85)))
    slant_error = (answer[:, 14:16] - wanted[:, 8:10]).norm(dim=1)
    spread = answer[:, 17] + math.log(USUAL_SLANT_ERROR)
    spread_loss = slant_error.detach() / spread.exp() + answer[:, 17]
    return kind + value + 0.5 * side, placing + (1.5 * slant_error + 0.05 * spread_loss) * centred


def counter_losses(network: Network, crops: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """For each crop, the error in the value of a face, and the error in everything else."""
    features, face = network["body"](crops), wanted[:, 0]
    value = functional.cross_entropy(network["head"](features).flatten(1), wanted[:, 1:7], reduction="none")
    return value * face, 0.3 * value * (1 - face) + 4 * _marking_losses(network, features, wanted[:, 7:]) * face


def _marking_losses(network: Network, features: Tensor, pips: Tensor) -> Tensor:
    cells = torch.arange(1.5, CROP_PX, 4)
    across, down = torch.exp(-(((pips.reshape(-1, MOST_PIPS, 2, 1) - cells) / 3) ** 2).clamp(max=30)).unbind(dim=2)
    marks = (down.transpose(1, 2) @ across).clamp(max=1)
    marking = functional.binary_cross_entropy_with_logits(network["pips"](features)[:, 0], marks, reduction="none")
    return marking.mean(dim=(1, 2))


class Optimizer:
    """Muon for the inner convolutions and Adam for the rest. Muon needs fewer examples, which counts on one core."""

    def __init__(self, network: Network) -> None:
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        inner = [
            weight.dim() == 4 and weight.shape[1] > 6 and weight.shape[2] > 1 and len(weight) > 1 for weight in weights
        ]
        self.kernels = [weight for weight, chosen in zip(weights, inner, strict=True) if chosen]
        rest = [weight for weight, chosen in zip(weights, inner, strict=True) if not chosen]
        self.adam = torch.optim.Adam(rest, betas=(0.9, 0.99))
        self.momenta = [torch.zeros_like(kernel) for kernel in self.kernels]

    def step(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = 0.004 * rate
        self.adam.step()
        with torch.no_grad():
            for kernel, momentum in zip(self.kernels, self.momenta, strict=True):
                momentum.mul_(0.92).add_(kernel.grad)
                move = (kernel.grad + 0.92 * momentum).flatten(1)
                move = move / (move.norm() + 1e-9)
                for _ in range(4):  # Newton-Schulz steps, which bring every singular value near 1.
                    gram = move @ move.T
                    move = 3.4445 * move + (2.0315 * gram @ gram - 4.775 * gram) @ move
                kernel.mul_(1 - 0.0008 * rate).sub_(move.view(kernel.shape), alpha=0.02 * rate)


def export(network: Network, path: Path) -> None:
    """Write the network in a form that OpenCV 4.6 can load."""
    whole = nn.Sequential(network["body"], network["head"]).eval()
    free = {"pictures": {0: "count", 2: "height", 3: "width"}}
    example = (torch.zeros(1, network["body"][0][0].in_channels, CROP_PX, CROP_PX),)
    torch.onnx.export(whole, example, path, input_names=["pictures"], dynamic_axes=free, opset_version=11, dynamo=False)
