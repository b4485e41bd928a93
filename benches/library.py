"""The shared library, through ctypes."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from ctypes import c_double, c_size_t, c_uint8, c_uint16, c_uint32, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def struct(*runs: tuple[Any, str]) -> Any:
    """A C struct, from runs of fields that share a type."""
    fields = [(name, kind) for kind, names in runs for name in names.split()]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


Coefficients = struct(
    (c_uint16, "input_count interaction_count"),
    (c_uint8, "class_count"),
    (c_void_p, "intercepts weights interactions means scales centres ranges"),
)
FitDesign = struct(
    (c_size_t, "input_count"),
    (c_void_p, "terms"),
    (c_size_t, "term_count"),
    (c_uint8, "weights penalty"),
    (c_uint16, "softmax_classes"),
    (c_uint32, "iteration_limit"),
    (c_double, "strength"),
)
FitRows = struct((c_size_t, "count input_count"), (c_void_p, "measurements measurements_f64 labels weights"))
Knn = struct((c_uint32, "layout input_count class_count k row_count checksum"), (c_void_p, "rows labels scales ranges"))


def sized(array: Array) -> tuple[Array, int]:
    return array, array.size


class Library:
    def __init__(self, folder: Path) -> None:
        self.include = folder / "include"
        self.functions = ctypes.CDLL(str(folder / "lib" / "libdxkit.so"))

    def constant(self, expression: str) -> int:
        """What the C compiler makes of an expression over the header's macros and types."""
        source = f'#include <stdio.h>\n#include "dxkit.h"\nint main(void) {{ printf("%zu", (size_t)({expression})); }}'
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder) / "constant"
            subprocess.run(["cc", "-I", self.include, "-o", program, "-xc", "-"], input=source, text=True, check=True)
            return int(subprocess.check_output(program))

    def room_for(self, c_type: str) -> Array:
        return np.zeros(self.constant(f"(sizeof({c_type}) + 7) / 8"), np.uint64)

    def bind(self, name: str, *arguments: Any) -> Callable[[], int]:
        """The call, with its arguments already converted. The caller keeps them alive."""

        def convert(argument: Any) -> Any:
            if isinstance(argument, np.ndarray):
                return c_void_p(argument.ctypes.data)
            if isinstance(argument, ctypes.Structure):
                return ctypes.byref(argument)
            return c_size_t(argument) if isinstance(argument, int) else argument

        function, converted = self.functions[f"dxk_{name}"], [convert(argument) for argument in arguments]
        return lambda: function(*converted)

    def call(self, name: str, *arguments: Any) -> None:
        if status := self.bind(name, *arguments)():
            raise RuntimeError(f"dxk_{name} gave status {status}")
