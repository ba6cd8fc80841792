#!/usr/bin/env bash
# Runs the Windows archive under Wine, on the display that it is given: wine.sh ARCHIVE EMPTY_FOLDER
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
# shellcheck source=scripts/cross.sh
. "$root/scripts/cross.sh"

archive=$1
cd -- "$2"
require_wine
# This ends the programs of Fra's own prefix, and no others.
trap 'wineserver --kill || true' EXIT
python3 -m zipfile --extract "$archive" .
mv fra-*-windows-* fra
WINEPATH=$(winepath --windows "$PWD/fra/bin")
export WINEPATH
mkdir -p 'jeu é/scripts' glm
ln -s /usr/include/glm glm/glm
level='jeu é/Été.gltf'
cp -- "$root/examples/models/robot.gltf" "$level"

# await WHAT COMMAND...
await() {
    local end=$((SECONDS + 120))
    until "${@:2}" &>/dev/null; do
        ((SECONDS < end)) || { tail -n 20 log >&2; die "waited in vain for $1"; }
        sleep 0.3
    done
}

# build SOURCE NAME [FLAG...]: against the archive's DLL.
build() {
    local compiler=("$mingw-gcc")
    [[ $1 != *.cpp ]] || compiler=("$mingw-g++" -std=c++20 -static)
    "${compiler[@]}" -Wall -Wextra -Werror "$1" -Ifra/include -isystem glm fra/lib/libfra.dll.a "${@:3}" -o "$2.exe"
}

# same_pictures A B: alike but for noise, which differs from run to run.
same_pictures() {
    python3 -c 'import sys
from PIL import Image, ImageChops, ImageStat
a, b = (Image.open(name).convert("RGB") for name in sys.argv[1:])
sys.exit(max(ImageStat.Stat(ImageChops.difference(a, b)).mean) > 1 or max(ImageStat.Stat(a).stddev) < 5)' "$@"
}

say "no DLL of MinGW's is needed"
! "$mingw-objdump" -p fra/bin/* | grep -iE 'DLL Name: lib' || exit 1

say "a render matches Linux's, by a path with a drive, backslashes and accents"
options=(--size 160x120 --frames 8)
wine fra.exe render "$(winepath --windows "$level")" -o 'jeu é\é.png' "${options[@]}"
"$fra" render "$level" -o linux.png "${options[@]}"
same_pictures 'jeu é/é.png' linux.png

say "the first example runs, and CMake finds both libraries for C and C++"
cp -- "$level" robot.gltf
build fra/share/doc/fra/examples/c/first.c first
wine first.exe robot.gltf
[[ -s first.ppm ]]
cmake -S "$root/tests/packages" -B user --toolchain "$root/cmake/mingw.cmake" -DCMAKE_PREFIX_PATH="$PWD/fra" \
    -DCMAKE_DISABLE_FIND_PACKAGE_glm=ON -DCMAKE_CXX_FLAGS="-I$PWD/glm -static" >/dev/null
cmake --build user >/dev/null
for name in from_c from_c_static from_cpp; do [[ $(wine "user/$name.exe") == *' 0 255 0'* ]]; done

say "LuaJIT finds the DLL in its tree"
cargo info --quiet luajit-src@210.6.1+f9140a6 >/dev/null
cp -r -- "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/luajit-src-210.6.1*/luajit2 luajit
make -sC luajit/src HOST_CC=cc CROSS="$mingw-" TARGET_SYS=Windows CCOPT=-O0 &>log
WINEPATH='' LUA_PATH='fra/share/lua/5.1/?.lua;fra/share/lua/5.1/?/init.lua' wine luajit/src/luajit.exe \
    -e 'assert(require("fra").Model.Load("robot.gltf"))'

say "the programs of 0.1 run"
cp -- "$root"/tests/frozen/0.1/{fra.h,program.c,program.cpp} .
cp -- "$(find "$CARGO_TARGET_DIR/$windows" -path '*/stages/1.0/cel.spv' -print -quit)" .
build program.c old_c
wine old_c.exe "$root/tests/cards.gltf"
rm fra.h
# Wine lists no layers.
sed -i 's/SetValidation(true)/SetValidation(false)/' program.cpp
build program.cpp old_cpp
wine old_cpp.exe "$root/tests/cards.gltf" cel.spv linux.png

say "a host's own window is drawn into, and other threads may call Fra's"
build "$root/tests/platforms/win32_host.c" host -lgdi32
wine host.exe
build "$root/tests/native/window_threads.cpp" threads
wine threads.exe

say "the editor takes keys, follows a resize and saves, and a saved script is reloaded"
script='jeu é/scripts/Été.lua'
echo 'function update() engine.print_status(("first %d"):format(engine.get_screen_size())) end' >"$script"
wine fra.exe 'jeu é\Été.gltf' --size 640x360 &>log &
await 'the window' xdotool search --onlyvisible --name 'gltf - Fra'
window=$(xdotool search --onlyvisible --name 'gltf - Fra')
xdotool mousemove 300 200 windowfocus --sync "$window" key shift+a key 1
await 'a cube' grep -q 'add cube' log
xdotool key ctrl+s
await 'the save' grep -q '"cube"' "$level"
xdotool key F5
await 'the script' grep -q 'first 1280' log
xdotool windowsize "$window" 400 400
await 'the resize' grep -q 'first 720' log
echo 'function init() print("second") end' >"$script"
await 'the reload' grep -q second log
xdotool key ctrl+q
wait $!

say "an exported game plays"
"$fra" export "$root/examples/courier" -o shipped --target windows --archive "$archive" >/dev/null
wine 'shipped\Courier.exe' --size 320x180 &>log &
await "the game's window" xdotool search --onlyvisible --name '^Courier$'
game=$!
# The last button of its menu quits.
has_quit() { xdotool search --onlyvisible --name '^Courier$' windowfocus key Up sleep 1 key Return sleep 1 key Down; ! kill -0 "$game"; }
await 'its menu' has_quit
wait "$game"
