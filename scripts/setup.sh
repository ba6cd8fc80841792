# shellcheck shell=bash
# What go.sh, tests/run.sh and .ci/run share: where things are, and what building and testing need.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
# Absolute, since cargo runs in the checkout wherever the user stands.
CARGO_TARGET_DIR=$(realpath -m -- "${CARGO_TARGET_DIR:-$root/target}")
export CARGO_TARGET_DIR
fra=$CARGO_TARGET_DIR/release/fra

# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"
# shellcheck source=scripts/vulkan.sh
. "$root/scripts/vulkan.sh"

run_cargo() { (cd -- "$root" && cargo "$@"); }

has_rust() {
    local version
    version=$(run_cargo --version 2>/dev/null) || return 1
    version=${version#cargo }
    printf '%s\n' "$1" "${version%% *}" | sort --version-sort --check=quiet
}

require_rust() {
    local version
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    have cargo || prepend PATH "${CARGO_HOME:-$HOME/.cargo}/bin"
    has_rust "$version" && return
    say "Rust $version or later is needed"
    if have rustup || { ! conda_program >/dev/null && install_packages rustup && have rustup; }; then
        say "installing Rust $version with rustup, beside your default toolchain"
        rustup toolchain install "$version" --no-self-update && export RUSTUP_TOOLCHAIN=$version
    else
        install_from_conda "$tools" "rust>=$version" && use_tools
    fi || true
    has_rust "$version" || die "please install Rust $version or later: see https://rustup.rs"
}

# The shader compiler and the mesh optimizer are C++, Lua is C, and gamepads are found through udev.
require_build_tools() {
    require 'program:cc gcc gcc gcc c-compiler
             program:c++ g++ gcc-c++ gcc cxx-compiler
             program:pkg-config pkg-config pkgconf pkgconf pkg-config
             header:stdio.h libc6-dev glibc-devel glibc -
             header:libudev.h libudev-dev systemd-devel systemd-libs libudev' || exit 1
    require_rust
}

# winit opens these when it makes a window.
require_x11_libraries() {
    require 'library:libX11.so.6 libx11-6 libX11 libx11 xorg-libx11
             library:libX11-xcb.so.1 libx11-xcb1 libX11-xcb libx11 xorg-libx11
             library:libXcursor.so.1 libxcursor1 libXcursor libxcursor xorg-libxcursor
             library:libXi.so.6 libxi6 libXi libxi xorg-libxi
             library:libxkbcommon-x11.so.0 libxkbcommon-x11-0 libxkbcommon-x11 libxkbcommon-x11 libxkbcommon'
}

# Without one of these, only the tests that use it fail, so the rest still run.
require_test_tools() {
    require_x11_libraries || true
    require 'program:git git git git git
             program:make make make make make
             program:cmake cmake cmake cmake cmake
             program:python3 python3 python3 python python
             program:luajit luajit luajit luajit luajit-openresty
             program:valgrind valgrind valgrind valgrind valgrind
             program:Xvfb xvfb xorg-x11-server-Xvfb xorg-server-xvfb -
             program:weston weston weston weston -
             program:xauth xauth xorg-x11-xauth xorg-xauth -
             program:xdotool xdotool xdotool xdotool xdotool
             header:vulkan/vulkan.h libvulkan-dev vulkan-loader-devel vulkan-headers libvulkan-headers
             header:EGL/egl.h libegl-dev libglvnd-devel libglvnd libegl-devel
             header:GL/gl.h libgl-dev libglvnd-devel libglvnd libgl-devel
             library:libOpenGL.so libopengl-dev libglvnd-devel libglvnd libopengl-devel
             library:libEGL_mesa.so.0 libegl-mesa0 mesa-libEGL mesa mesalib
             header:X11/Xlib.h libx11-dev libX11-devel libx11 xorg-libx11
             header:xcb/xcb.h libxcb1-dev libxcb-devel libxcb libxcb
             header:glm/glm.hpp libglm-dev glm-devel glm glm
             header:SDL2/SDL_version.h libsdl2-dev SDL2-devel sdl2-compat sdl2
             header:imgui/imgui.h libimgui-dev - - -
             header:GLFW/glfw3.h libglfw3-dev glfw-devel glfw glfw' || say "the tests that use those will fail"
    require_python pycparser=pycparser || say "the tests of the bindings' generator will fail"
}

# Builds the libraries, the program and the tests at once, so that they share their dependencies, and finds a
# device that can run all of them.
prepare_tests() {
    require_build_tools
    require_test_tools
    run_cargo build --release --locked --lib --bins --tests
    require_vulkan_for_tests
    require_vulkan_for_wayland
}

# require_python MODULE=PACKAGE...: puts a virtual environment that has them first on the path.
require_python() {
    local venv=$cache/python need missing=()
    if [[ ! -x $venv/bin/pip ]]; then
        require 'python:ensurepip python3-venv python3 python python' || return 1
        python3 -m venv --clear "$venv"
    fi
    prepend PATH "$venv/bin"
    for need; do
        is_present "python:${need%=*}" || missing+=("${need#*=}")
    done
    ((${#missing[@]})) || return 0
    say "installing into $venv: ${missing[*]}"
    python3 -m pip install -q --disable-pip-version-check "${missing[@]}"
}
