# shellcheck shell=bash disable=SC2154 # $cache and $fra come from the scripts that load this one
# Finds a Vulkan device that Fra can use, and installs Mesa's software driver, lavapipe, where there is none.

software=$cache/vulkan
backported=$cache/mesa

# The program is the judge of a device. The user's choice of one is left for the real run to refuse.
runs_fra() { env -u FRA_DEVICE "$fra" device &>/dev/null; }
runs_tests() { "$fra" device --validate --renderer rt &>/dev/null; }

has_software_vulkan() {
    [[ -e $software/lib/libvulkan_lvp.so && -e $software/lib/libvulkan.so.1 &&
        -e $software/lib/libVkLayer_khronos_validation.so ]]
}

# Only the loader, the layer and the newer C++ run-time that those need go on the library path. The rest of
# that folder would replace the system's libraries in every program that is started from here.
use_software_vulkan() {
    local library drivers=("$software"/share/vulkan/icd.d/lvp_icd*.json)
    mkdir -p "$software-libs"
    for library in libvulkan.so.1 libVkLayer_khronos_validation.so libstdc++.so.6 libgcc_s.so.1; do
        [[ -L $software-libs/$library ]] || ln -s "../vulkan/lib/$library" "$software-libs/$library"
    done
    prepend LD_LIBRARY_PATH "$software-libs"
    export VK_DRIVER_FILES=${drivers[0]} VK_LAYER_PATH=$software/share/vulkan/explicit_layer.d
}

# try_software_vulkan CHECK: switches to conda-forge's driver if the check passes with it.
try_software_vulkan() {
    has_software_vulkan && (use_software_vulkan && "$1") || return 1
    say "using software Vulkan from $software, which is far slower than a GPU"
    use_software_vulkan
}

install_distribution_vulkan() {
    case $(package_manager) in
    apt-get) install_packages libvulkan1 mesa-vulkan-drivers vulkan-validationlayers ;;
    dnf) install_packages vulkan-loader mesa-vulkan-drivers vulkan-validation-layers ;;
    pacman) install_packages vulkan-icd-loader vulkan-swrast vulkan-validation-layers ;;
    *) return 1 ;;
    esac
}

has_backported_vulkan() { [[ -e $backported/lvp_icd.json ]]; }

# Last on the path, since conda-forge's validation layer needs its own, newer loader.
use_backported_vulkan() {
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$backported/lib
    export VK_DRIVER_FILES=$backported/lvp_icd.json
}

# try_backported_vulkan CHECK: switches to Debian's backported driver if the check passes with it.
try_backported_vulkan() {
    has_backported_vulkan && (use_backported_vulkan && "$1") || return 1
    say "using software Vulkan from $backported, which is far slower than a GPU"
    use_backported_vulkan
}

debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# backports_apt FOLDER ARGUMENT...: apt with sources and lists of its own in a folder, which needs no root.
backports_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$1/sources.list" -o "Dir::Etc::SourceParts=$1/parts" -o "Dir::State::Lists=$1/lists" \
        -o "Dir::Cache=$1/cache" -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)" "${@:2}" >&2
}

# download_backports FOLDER PACKAGE...: unpacks them into FOLDER/tree with the libraries that the system lacks, from the
# mirror that it already uses.
download_backports() {
    local work=$1 release mirror package
    have apt-get && have dpkg-deb || return 1
    release=$(debian_release)
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
    [[ -n $mirror ]] || return 1
    say "unpacking from $release-backports: ${*:2}"
    mkdir -p "$work"/{parts,lists/partial,cache/archives/partial,tree}
    printf '%s %s %s main\n' deb "$mirror" "$release" deb "$mirror" "$release-backports" deb-src "$mirror" "$release-backports" \
        >"$work/sources.list"
    backports_apt "$work" update || return 1
    backports_apt "$work" install -y --download-only --reinstall --no-install-recommends -t "$release-backports" "${@:2}" ||
        return 1
    for package in "$work"/cache/archives/*.deb; do dpkg-deb -x "$package" "$work/tree" || return 1; done
}

# Debian 12's own Mesa is too old.
unpack_backported_vulkan() (
    mkdir -p "$cache" && work=$(mktemp -d "$backported-XXXXXX") || exit 1
    trap 'rm -rf -- "$work"' EXIT
    download_backports "$work" mesa-vulkan-drivers && mkdir -p "$work/ready/lib" || exit 1
    # Only the loader, lavapipe and what that links to stay. The rest would replace the system's OpenGL.
    libraries=$(dirname -- "$(find "$work/tree" -name libvulkan_lvp.so)")
    while read -r library _; do
        [[ ! -f $libraries/$library ]] || cp -L -- "$libraries/$library" "$work/ready/lib"
    done < <(printf '%s\n' libvulkan.so.1 libvulkan_lvp.so; LD_LIBRARY_PATH=$libraries ldd "$libraries/libvulkan_lvp.so")
    sed 's|"library_path": *"[^"]*"|"library_path": "./lib/libvulkan_lvp.so"|' \
        "$work"/tree/usr/share/vulkan/icd.d/lvp_icd*.json >"$work/ready/lvp_icd.json" || exit 1
    rm -rf -- "$backported" && mv -- "$work/ready" "$backported"
)

# A machine with a GPU's driver may lack only the loader, and should not be given a slow driver for that.
install_loader_for_gpu() {
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null || return 1
    require 'library:libvulkan.so.1 libvulkan1 vulkan-loader vulkan-icd-loader libvulkan-loader'
}

# find_vulkan CHECK: tries each source of a driver until the check passes.
find_vulkan() {
    "$1" && return
    install_loader_for_gpu && "$1" && return
    try_software_vulkan "$1" && return
    try_backported_vulkan "$1" && return
    say "no Vulkan device here will do, so a software driver is needed"
    install_from_conda "$software" mesa-lavapipe libvulkan-loader vulkan-validation-layers &&
        try_software_vulkan "$1" && return
    install_distribution_vulkan && "$1" && return
    unpack_backported_vulkan && try_backported_vulkan "$1" && return
    say "please install your GPU's Vulkan 1.3 driver, or Mesa 24.1 or later (mesa-vulkan-drivers), with the Vulkan"
    say "loader and validation layer. Or install micromamba or conda, and run this again: that needs no root."
    return 1
}

require_vulkan() { find_vulkan runs_fra || "$fra" device >/dev/null; }
require_vulkan_for_tests() { find_vulkan runs_tests || "$fra" device --validate --renderer rt >/dev/null; }

is_on_conda_vulkan() { [[ ${VK_DRIVER_FILES:-} == "$software"/* ]]; }

# conda-forge's driver has no Wayland surfaces, so the backported one or the distribution's takes its place. Left to
# itself, conda-forge's loader would find its own driver again.
use_wayland_vulkan() {
    is_on_conda_vulkan || return 0
    if has_backported_vulkan; then use_backported_vulkan; else export VK_DRIVER_FILES=/usr/share/vulkan/icd.d; fi
}

runs_on_wayland() { (use_wayland_vulkan && runs_fra); }

require_vulkan_for_wayland() {
    runs_on_wayland || { unpack_backported_vulkan && runs_on_wayland; } ||
        { install_distribution_vulkan && runs_on_wayland; } || say "no driver here draws on Wayland, so its tests will fail"
}

runs_validated() { env -u FRA_DEVICE "$fra" device --validate &>/dev/null; }

# For --validate on a machine whose own driver works.
require_validation_layer() {
    runs_validated && return
    require 'library:libVkLayer_khronos_validation.so vulkan-validationlayers vulkan-validation-layers vulkan-validation-layers -' || true
}
