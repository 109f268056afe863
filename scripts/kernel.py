"""The environment of a notebook's kernel, the same for executing and for checking."""

import os
import sys
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager

from scripts import records

CELL_SECONDS = 600


class PatientManager(AsyncKernelManager):
    """Asks the kernel to stop, and kills it only if it does not.

    Jupyter's own manager interrupts it first, which a kernel that is still finishing its last
    reply logs as an error.
    """

    async def shutdown_kernel(self, now: bool = False, restart: bool = False) -> None:
        await self.request_shutdown(restart=restart)
        await self.finish_shutdown(restart=restart)
        await self.cleanup_resources(restart=restart)


def configure(variable: str, figures: Path) -> None:
    """Have kernels started from here write to, or compare with, the given figures folder."""
    for name in (records.WRITE_TO, records.COMPARE_WITH, records.REPLACING, "MPLBACKEND"):
        os.environ.pop(name, None)
    os.environ.update(
        {
            variable: str(figures.resolve()),
            "DYNREGRET_PROGRESS": "0",
            "PYTHONPATH": str(records.ROOT),
            "PYTHONHASHSEED": "0",
            # This interpreter's kernel, ahead of any other that the user has named python3.
            "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
            # Notebooks run side by side, and threaded sums would not repeat to the last bit.
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "MKL_NUM_THREADS": "1",
        }
    )
