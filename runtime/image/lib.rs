//! The runtime as a static library, from which the executable image is linked.

use qbide_runtime as _;
