"""The one way that finecomb compiles a loop."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads use every core."""
    compiler = partial(numba.njit, function, nogil=True, error_model="numpy")
    try:
        return cast(Function, compiler(cache=True))
    except RuntimeError:  # No folder can be written, so each run compiles afresh.
        return cast(Function, compiler())
