"""The last step of a model: a linear map, plus one small hidden layer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from brundage.scoring.model_file import checked
from brundage.scoring.terms import Array

_MOST_INPUTS = _MOST_UNITS = 1024


@dataclass(frozen=True)
class Network:
    direct: Array
    bias: float
    hidden: Array
    hidden_bias: Array
    out: Array

    @classmethod
    def linear(cls, direct: Array, bias: float = 0) -> "Network":
        return cls(direct, bias, np.zeros((len(direct), 0)), np.zeros(0), np.zeros(0))

    def log_odds(self, inputs: Array) -> Array:
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        total: Array = inputs @ self.direct + units @ self.out + self.bias
        return total

    def gradients(self, inputs: Array) -> Array:
        """Each input's mean slope on the way from a blank paper to this one.

        These are integrated gradients: times the inputs, they add up to the change in log-odds.
        """
        rise = inputs @ self.hidden
        gain = np.maximum(self.hidden_bias + rise, 0) - np.maximum(self.hidden_bias, 0)
        active = np.divide(gain, rise, out=np.zeros_like(rise), where=rise != 0)
        gradients: Array = self.direct + self.hidden @ (self.out * active)
        return gradients

    def after(self, matrix: Array, shift: Array | None = None) -> "Network":
        """The network that does to `inputs` what this one does to `inputs @ matrix + shift`."""
        shift = np.zeros(len(self.direct)) if shift is None else shift
        return Network(
            matrix @ self.direct,
            float(self.bias + shift @ self.direct),
            matrix @ self.hidden,
            self.hidden_bias + shift @ self.hidden,
            self.out,
        )

    def rescaled(self, slope: float, offset: float) -> "Network":
        bias = self.bias * slope + offset
        return replace(self, direct=self.direct * slope, bias=bias, out=self.out * slope)

    def arrays(self) -> dict[str, Array]:
        return {
            f"network.{name}": np.array(value, np.float32, ndmin=1)
            for name, value in vars(self).items()
        }


def read_network(arrays: Mapping[str, Array]) -> Network:
    def read(name: str, *shape: int | None) -> Array:
        return checked(arrays, f"network.{name}", np.float32, *shape).astype(np.float64)

    direct, out = read("direct", None), read("out", None)
    if len(direct) > _MOST_INPUTS or len(out) > _MOST_UNITS:
        raise ValueError("its network is too large")
    hidden, hidden_bias = read("hidden", len(direct), len(out)), read("hidden_bias", len(out))
    return Network(direct, float(read("bias", 1)[0]), hidden, hidden_bias, out)
