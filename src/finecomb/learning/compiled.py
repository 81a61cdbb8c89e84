"""The one way that finecomb compiles a loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads use every core."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
