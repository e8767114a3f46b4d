# shellcheck shell=bash
# Source this file from bash. It installs what the tests need, if it is missing, and puts it on PATH:
# spirv-val, the lavapipe Vulkan driver and the validation layers.
#
# conda-forge's builds are preferred, since they need no root and are new enough for mesh shaders
# and ray tracing. Without micromamba, mamba or conda, the system's packages serve.

hlsl_apt_install() {
    if ! command -v apt-get >/dev/null; then
        echo "Install these packages, or your system's like them, and run this again: $*" >&2
        return 1
    fi
    local root=()
    [[ $EUID -eq 0 ]] || root=(sudo)
    "${root[@]}" apt-get update -qq &&
        "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
} >&2

hlsl_has_loader() {
    PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep libvulkan.so.1 >/dev/null
}

hlsl_conda_tools() {
    local conda=$1 tools=$2
    if [[ ! -x $tools/bin/spirv-val ]]; then
        "$conda" create -y -q -p "$tools" -c conda-forge \
            spirv-tools mesa-lavapipe vulkan-validation-layers libvulkan-loader >&2 || return
    fi
    hlsl_has_loader || hlsl_apt_install libvulkan1 || return
    export PATH=$tools/bin:$PATH
    VK_DRIVER_FILES=$tools/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    export VK_DRIVER_FILES VK_ADD_LAYER_PATH=$tools/share/vulkan/explicit_layer.d
}

hlsl_system_tools() {
    local drivers='/usr/share/vulkan/icd.d/lvp_icd*.json'
    local layer=/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    if ! { command -v spirv-val && compgen -G "$drivers" && [[ -f $layer ]] && hlsl_has_loader; } >/dev/null; then
        hlsl_apt_install spirv-tools mesa-vulkan-drivers vulkan-validationlayers libvulkan1 || return
    fi
    VK_DRIVER_FILES=$(compgen -G "$drivers" | paste -sd:)
    export VK_DRIVER_FILES
}

# conda-forge's manifest names the layer's library without a folder, and the system's loader does not
# look in conda's. A copy of the manifest gets the whole path.
hlsl_locate_layer() {
    local name=VkLayer_khronos_validation folder=${VK_ADD_LAYER_PATH:-}
    local library=${folder%/share/vulkan/explicit_layer.d}/lib/lib$name.so
    [[ -f $folder/$name.json && -f $library ]] || return 0
    export VK_ADD_LAYER_PATH=${XDG_CACHE_HOME:-$HOME/.cache}/include-hlsl-layers
    mkdir -p "$VK_ADD_LAYER_PATH"
    local manifest
    manifest=$(<"$folder/$name.json")
    echo "${manifest/\"lib$name.so\"/\""$library"\"}" >"$VK_ADD_LAYER_PATH/$name.json"
}

hlsl_test_tools() {
    # A driver that the caller chose is left alone.
    [[ -n ${VK_DRIVER_FILES:-} ]] && command -v spirv-val >/dev/null && return
    local conda
    for conda in micromamba mamba conda; do
        if command -v $conda >/dev/null; then
            hlsl_conda_tools $conda "${XDG_CACHE_HOME:-$HOME/.cache}/include-hlsl-tools"
            return
        fi
    done
    hlsl_system_tools
}

hlsl_test_tools
hlsl_locate_layer
