"""Installs conda-forge's Rust, with the wasm32 target, in the given folder. .ci/browser runs it."""

import asyncio
import sys
from pathlib import Path

import rattler

PACKAGES = ["rust 1.96.*", "rust-std-wasm32-unknown-unknown 1.96.*"]


async def install(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve()))
