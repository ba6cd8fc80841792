#!/usr/bin/env bash
# Makes the pictures of docs/editor.md, docs/scripting.md and docs/first-game.md. Build first, with ./go.sh.
set -euo pipefail

# shellcheck source=scripts/setup.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
cd -- "$root"
mkdir -p docs/images

# The game's best score must not be the user's.
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME
trap 'rm -rf -- "$XDG_DATA_HOME"' EXIT

# picture NAME FRAMES ARGUMENT...
picture() {
    local file=docs/images/editor-$1.png
    "$fra" "${level:-examples/game/ascent.gltf}" --headless --frames "$2" --size 960x540 --screenshot "$file" "${@:3}" ||
        [[ $1 == console ]] # That one shows an error.
    convert "$file" -alpha off -dither None -colors 256 "PNG8:$file"
}

picture hierarchy 0 --keys "/ 'sliders' Enter Escape g y '0.5' Enter Tab PageDown"
picture lights 0 --keys "/ 'step_03' Enter Escape Escape l 5 l"
picture settings 0 --keys "F2 PageDown Up Up"
picture console 0 --keys "l 1 ctrl+z F5 F1 'engine.get_camera_position()' Enter 'engine.remove_object(0)' Enter 'engine.set_gravity(4)'"
level=examples/courier picture game 1 --play --keys x
"$fra" new "$XDG_DATA_HOME/skittles" >/dev/null
level=$XDG_DATA_HOME/skittles picture first-game 0 \
    --keys "shift+a t g z '-4' Enter shift+a e g z '-4' Enter shift+a b ctrl+d g y '1' Enter ctrl+d g y '1' Enter ctrl+s"
