# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
packages=(g++ cmake ninja-build pkg-config libopenmpi-dev openmpi-bin libhdf5-dev libfmt-dev libmuparser-dev
          libxxhash-dev libpng-dev nlohmann-json3-dev libcli11-dev libgtest-dev)

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

has() { command -v "$1" >/dev/null; }

# Installs the build's Debian packages and the named ones. Where it cannot, it lists those that are missing and goes on,
# since they may have come from elsewhere.
install_packages() {
    local missing=() package as_root=()
    for package in "${packages[@]}" "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    if has apt-get && { ((EUID == 0)) || has sudo; }; then
        echo "Installing with apt-get: ${missing[*]}"
        "${as_root[@]}" apt-get update -qq &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
                apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null && return
    fi
    echo "Could not install these Debian packages; the build needs them or their equivalents: ${missing[*]}" >&2
}

# Succeeds if the compiler $1 is there, and otherwise says what becomes of the GPU of vendor $2.
has_compiler() {
    has "$1" && return
    echo "Building for the CPU: there is an $2 GPU, but $1 is not on the PATH." >&2
    return 1
}

# Prints CMake's options for this machine's GPU, if it has one and a compiler for it. It goes by what the vendors' tools
# print: nvidia-smi fails if any one of several GPUs does.
gpu_options() {
    if [[ $(nvidia-smi -L 2>/dev/null) =~ GPU\ [0-9]+:.*UUID ]]; then
        has_compiler nvcc NVIDIA && echo -DBOXFIELD_BACKEND=cuda -DCMAKE_CUDA_ARCHITECTURES=native
    elif [[ -e /dev/kfd ]] && has_compiler hipcc AMD && [[ $(rocm_agent_enumerator) =~ gfx[1-9][0-9a-f]+ ]]; then
        echo -DBOXFIELD_BACKEND=hip -DBOXFIELD_HIP_ARCHITECTURE="${BASH_REMATCH[0]}"
    fi
}

# Configures build/ with the given options. If it exists, it keeps its other settings.
configure() {
    local options=()
    if [[ ! -e $root/build/CMakeCache.txt ]]; then
        read -ra options <<<"-DBOXFIELD_QUICK_BUILD=ON -DBOXFIELD_CPU=native $(gpu_options)"
        if has ninja; then options+=(-G Ninja); fi
    fi
    cmake -S "$root" -B "$root/build" --log-level=WARNING "${options[@]}" "$@"
}
