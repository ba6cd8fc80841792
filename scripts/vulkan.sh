# shellcheck shell=bash disable=SC2154 # $cache and $fra come from the scripts that load this one
# Finds a Vulkan device that Fra can use, and installs Mesa's software driver, lavapipe, where there is none.

software=$cache/vulkan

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

# Debian 12's own Mesa is too old. Its backports come from the mirror that the system already uses.
install_backported_vulkan() {
    local release mirror list=/etc/apt/sources.list.d/fra-backports.list
    have apt-get && can_be_root || return 1
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands it
    mirror_of() { apt-get indextargets --format '$(REPO_URI)' "Codename: $1" 'Identifier: Packages' | sed -n 1p; }
    if [[ -z $(mirror_of "$release-backports") ]]; then
        mirror=$(mirror_of "$release")
        [[ -n $mirror ]] || return 1
        say "adding $release-backports to $list"
        echo "deb $mirror $release-backports main" | as_root tee "$list" >/dev/null
    fi
    install_packages -t "$release-backports" mesa-vulkan-drivers
}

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
    say "no Vulkan device here will do, so a software driver is needed"
    install_from_conda "$software" mesa-lavapipe libvulkan-loader vulkan-validation-layers &&
        try_software_vulkan "$1" && return
    install_distribution_vulkan && "$1" && return
    install_backported_vulkan && "$1" && return
    say "please install your GPU's Vulkan 1.3 driver, or Mesa 24.1 or later (mesa-vulkan-drivers), with the Vulkan"
    say "loader and validation layer. Or install micromamba or conda, and run this again: that needs no root."
    return 1
}

require_vulkan() { find_vulkan runs_fra || "$fra" device >/dev/null; }
require_vulkan_for_tests() { find_vulkan runs_tests || "$fra" device --validate --renderer rt >/dev/null; }

runs_validated() { env -u FRA_DEVICE "$fra" device --validate &>/dev/null; }

# For --validate on a machine whose own driver works.
require_validation_layer() {
    runs_validated && return
    require 'library:libVkLayer_khronos_validation.so vulkan-validationlayers vulkan-validation-layers vulkan-validation-layers -' || true
}
