"""Installs conda-forge's builds of the tests' tools in the given folder. test-tools.sh runs it."""

import asyncio
import json
import sys
from pathlib import Path

import rattler

PACKAGES = [
    "libvulkan-loader >=1.4.341",
    "mesa-lavapipe >=26.2",
    "spirv-tools >=2026.4",
    "vulkan-validation-layers >=1.4.341",
]


async def install(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


def expose_loader(prefix: Path) -> None:
    """Gives the loader a folder of its own: the rest of lib/ must not shadow the system's."""
    link = prefix / "loader/libvulkan.so.1"
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(prefix / "lib/libvulkan.so.1")


def expose_layer(prefix: Path) -> None:
    """Copies the layer's manifest, which names its library with no folder, and adds the folder."""
    name = "VkLayer_khronos_validation"
    manifest = json.loads((prefix / f"share/vulkan/explicit_layer.d/{name}.json").read_text())
    manifest["layer"]["library_path"] = str(prefix / f"lib/lib{name}.so")
    (prefix / "layers").mkdir(exist_ok=True)
    (prefix / f"layers/{name}.json").write_text(json.dumps(manifest))


def main() -> None:
    prefix = Path(sys.argv[1]).resolve()
    asyncio.run(install(prefix))
    expose_loader(prefix)
    expose_layer(prefix)


if __name__ == "__main__":
    main()
