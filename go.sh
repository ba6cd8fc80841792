#!/usr/bin/env bash
# Installs what is missing, builds Fra and starts it.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")/scripts/setup.sh"

usage() {
    cat <<'END'
Usage: ./go.sh [--skip-compile] [--clean] [--no-mango] [the program's arguments]

  --skip-compile  Start the last build
  --clean         Build everything again
  --no-mango      Keep the MangoHud overlay out

With no scene it opens the last one, and the built-in showcase (builtin:showcase) at first.
With no display it renders the scene to showcase.png.
END
}

compile=true clean=false help=false validate=false
# Whether the program would open a window only to show the scene, which a picture can do too.
viewing=true headless=false
command='' scene='' arguments=()
while (($#)); do
    case $1 in
    --skip-compile) compile=false ;;
    --clean) clean=true ;;
    --no-mango) export MANGOHUD=0 DISABLE_MANGOHUD=1 ;;
    -h | --help) help=true ;;
    *)
        arguments+=("$1")
        case $1 in
        -V | --version) command=version ;;
        --validate) validate=true ;;
        --headless) headless=true ;;
        --play | --script=*) viewing=false ;;
        --physical | --sway | --exact | --exact-textures | --json | --*=* | --) ;;
        -*)
            # Every other option has a value, which must not be taken for the scene.
            [[ $1 != --script ]] || viewing=false
            if (($# > 1)); then shift && arguments+=("$1"); fi
            ;;
        new | export | render | bench | cook | info | device | help) if ((${#arguments[@]} == 1)); then command=$1; else scene=$1; fi ;;
        *) scene=$1 ;;
        esac
        ;;
    esac
    shift
done

if $help; then
    usage
    [[ -x $fra ]] || exit 0
    echo
    exec "$fra" "${arguments[@]}" --help
fi
if $clean && ! $compile; then
    say "--clean and --skip-compile contradict each other"
    exit 2
fi

use_tools
if $compile || [[ ! -x $fra ]]; then
    require_build_tools
    if $clean; then run_cargo clean --release; fi
    [[ -x $fra ]] || say "building; the first time takes some minutes"
    run_cargo build --release --locked
fi

case $command in
new | cook | info | help | version) exec "$fra" "${arguments[@]}" ;;
# The notices of a build that is not installed are gathered by CMake.
export) require 'program:cmake cmake cmake cmake cmake' && exec "$fra" "${arguments[@]}" ;;
esac
require_vulkan
if $validate; then require_validation_layer; fi
[[ -z $command ]] || exec "$fra" "${arguments[@]}"

last_scene=$root/.last_scene
if [[ $scene == builtin:showcase ]]; then
    rm -f -- "$last_scene"
elif [[ -f $scene || -f $scene/game.toml ]]; then
    realpath -s -- "$scene" >"$last_scene"
elif [[ -z $scene ]]; then
    if [[ -s $last_scene ]]; then scene=$(<"$last_scene"); fi
    scene=${scene%$'\r'}
    [[ -z $scene || -e $scene ]] || say "the last scene, ${scene@Q}, is gone: opening the showcase"
    [[ -e $scene ]] || scene=builtin:showcase
    arguments+=("$scene")
fi

# conda-forge's driver cannot draw on Wayland, where X11 windows work too.
! is_on_conda_vulkan || unset WAYLAND_DISPLAY WAYLAND_SOCKET

if ! $headless; then
    if [[ -n ${WAYLAND_DISPLAY:-}${WAYLAND_SOCKET:-} ]]; then
        require 'library:libxkbcommon.so.0 libxkbcommon0 libxkbcommon libxkbcommon libxkbcommon'
    elif [[ -n ${DISPLAY:-} ]]; then
        require_x11_libraries
    elif $viewing; then
        say "there is no display, so the scene is rendered to a file"
        "$fra" render --output "$root/showcase.png" "${arguments[@]}"
        echo "$root/showcase.png"
        exit
    fi
fi
exec "$fra" "${arguments[@]}"
