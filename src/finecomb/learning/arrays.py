"""Names for the arrays that pass between packages."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
