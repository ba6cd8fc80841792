# shellcheck shell=bash
# Installs what is missing: from the distribution as root or with sudo, else from conda-forge into the cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/fra
tools=$cache/tools

say() { printf 'fra: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# prepend VARIABLE FOLDER: puts a folder first in a search path.
prepend() {
    [[ :${!1:-}: == *":$2:"* ]] || export "$1=$2${!1:+:${!1}}"
}

first_of() {
    local program
    for program; do
        have "$program" && echo "$program" && return
    done
    return 1
}

package_manager() { first_of apt-get dnf pacman; }
conda_program() { first_of micromamba mamba conda; }

# sudo may ask for a password only where someone can answer.
can_be_root() {
    ((EUID == 0)) || { have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }
}

as_root() {
    if ((EUID == 0)); then env "$@"; else sudo env "$@"; fi
}

# install_packages ARGUMENT...: installs packages by the names that this distribution gives them.
install_packages() {
    local manager
    manager=$(package_manager) && can_be_root || return 1
    say "installing with $manager: $*"
    case $manager in
    apt-get)
        # One unreachable third-party source must not stop the rest.
        as_root apt-get update -qq || true
        as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
        ;;
    dnf) as_root dnf install -y -q "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    esac >&2
}

# install_from_conda FOLDER PACKAGE...
install_from_conda() {
    local conda verb=create folder=$1
    shift
    conda=$(conda_program) || return 1
    [[ -d $folder/conda-meta ]] && verb=install
    say "installing from conda-forge into $folder: $*"
    "$conda" "$verb" -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2
}

# Finds what was installed without root.
use_tools() {
    [[ -d $tools/conda-meta ]] || return 0
    prepend PATH "$tools/bin"
    prepend PKG_CONFIG_PATH "$tools/share/pkgconfig"
    prepend PKG_CONFIG_PATH "$tools/lib/pkgconfig"
    prepend CMAKE_PREFIX_PATH "$tools"
    prepend CPATH "$tools/include"
    prepend LD_LIBRARY_PATH "$tools/lib"
}

# is_present KIND:NAME, where the kind is program, library, header or python (a module).
is_present() {
    local name=${1#*:}
    case $1 in
    program:*) have "$name" ;;
    library:*) [[ -e $tools/lib/$name || $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p) == *"$name "* ]] ;;
    header:*) c++ -E -x c++ -include "$name" /dev/null &>/dev/null ;;
    python:*) python3 -c "import $name" &>/dev/null ;;
    esac
}

# require TABLE: installs what is not present. A row is "KIND:NAME apt dnf pacman conda-forge"; a dash is none.
# Fails, saying what to install, if something is still missing.
require() {
    local need apt dnf pacman conda package manager missing=() packages=() from_conda=() wanted=()
    manager=$(package_manager) || true
    use_tools
    while read -r need apt dnf pacman conda; do
        is_present "$need" && continue
        case $manager in
        dnf) package=$dnf ;;
        pacman) package=$pacman ;;
        *) package=$apt ;;
        esac
        missing+=("$need")
        packages+=("$package")
        [[ $conda == - ]] || from_conda+=("$conda")
    done <<<"$1"
    ((${#missing[@]})) || return 0

    if ! install_packages "${packages[@]}" && ((${#from_conda[@]})); then
        install_from_conda "$tools" "${from_conda[@]}" && use_tools
    fi
    for need in "${!missing[@]}"; do
        is_present "${missing[need]}" || wanted+=("${packages[need]}")
    done
    ((${#wanted[@]})) || return 0
    say "please install these packages, or their like on your system: ${wanted[*]}"
    return 1
}
