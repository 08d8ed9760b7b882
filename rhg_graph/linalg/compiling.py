"""How every kernel is compiled."""

import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """numba's `njit`, releasing the GIL, and cached on disk if numba finds a writable folder."""

    def decorate(function: Function) -> Any:
        # numba names the cache after the function, and watches only the function's own file.
        borrowed = b"".join(_borrowed(function.__globals__))
        function.__qualname__ += f"_{zlib.crc32(borrowed):08x}"
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:
            # numba loads its cache by pickle, so the shared temporary folder is no safe fallback.
            return numba.njit(nogil=True, **options)(function)

    return decorate


def _borrowed(namespace: dict[str, Any], *, with_modules: bool = True) -> Iterator[bytes]:
    """What other files may add to a kernel's machine code: constants, and the package's code."""
    package = namespace["__name__"].partition(".")[0]
    for name, value in list(namespace.items()):
        is_module = isinstance(value, ModuleType)
        origin = value.__name__ if is_module else getattr(value, "__module__", None) or ""
        if isinstance(value, Number | tuple | np.ndarray):
            yield pickle.dumps((name, value))
        elif origin.partition(".")[0] != package:
            continue
        elif not is_module:
            # Another kernel's name stands for what that one has borrowed.
            yield _checksum(origin) + getattr(value, "__qualname__", "").encode()
        elif with_modules:
            yield from _borrowed(vars(value), with_modules=False)


@cache
def _checksum(module: str) -> bytes:
    return zlib.crc32(Path(str(sys.modules[module].__file__)).read_bytes()).to_bytes(4)
