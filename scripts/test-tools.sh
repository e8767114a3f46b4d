# shellcheck shell=bash
# Source this file from bash. It installs what the tests need, if it is missing, and selects it:
# spirv-val, the Vulkan loader, the lavapipe driver and the validation layers.
#
# A distribution's builds are often too old for mesh shaders and ray tracing, so these are
# conda-forge's. The Python library rattler fetches them into the user's cache, with no conda and
# no root. To use tools of your own, set VK_DRIVER_FILES and put spirv-val on PATH.

hlsl_scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
hlsl_cache=${XDG_CACHE_HOME:-$HOME/.cache}/include-hlsl

hlsl_apt_install() {
    if ! command -v apt-get >/dev/null; then
        echo "Install these packages, or your system's like them, and run this again: $*" >&2
        return 1
    fi
    local root=()
    [[ $EUID -eq 0 ]] || root=(sudo)
    "${root[@]}" apt-get update -qq &&
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "$@"
} >&2

# Installs Python packages in the folder that is named first.
hlsl_pip_install() {
    python3 -m pip --version &>/dev/null || hlsl_apt_install python3-pip || return
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --upgrade --only-binary :all: --target "$@"
} >&2

hlsl_install_rattler() {
    hlsl_pip_install "$1" 'py-rattler==0.28.*'
}

hlsl_test_tools() {
    [[ -n ${VK_DRIVER_FILES:-} ]] && command -v spirv-val >/dev/null && return
    local tools=$hlsl_cache/tools installer=$hlsl_scripts/install_test_tools.py
    # The installer's copy is made last, so an installation that was cut short or is old is repeated.
    if ! cmp -s "$installer" "$tools/installed-by"; then
        echo "Installing a Vulkan driver and SPIR-V tools in $tools" >&2
        hlsl_install_rattler "$hlsl_cache/rattler" || return
        PYTHONPATH=$hlsl_cache/rattler python3 "$installer" "$tools" || return
        cp "$installer" "$tools/installed-by"
    fi
    export PATH=$tools/bin:$PATH
    export LD_LIBRARY_PATH=$tools/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export VK_ADD_LAYER_PATH=$tools/layers
    VK_DRIVER_FILES=$tools/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    export VK_DRIVER_FILES
    # lavapipe 26.2 can crash on a shader that it finds in its cache.
    export MESA_SHADER_CACHE_DISABLE=true
}

hlsl_test_tools
