#!/usr/bin/env bash
# Remakes the README's pictures from the bundled models: npm run pictures
# Needs Debian's xvfb, xauth, xterm, xdotool, fonts-dejavu-core, ffmpeg and imagemagick.
set -euo pipefail
[ "${1:-}" = --on-screen ] || exec xvfb-run -a -s '-screen 0 1280x800x24' bash "$0" --on-screen
cd "$(dirname "$0")"
ttymesh=(node "$PWD/../../bin/ttymesh.js")
scratch=$(mktemp -d)
terminal=
trap 'rm -rf "$scratch"; [ -z "$terminal" ] || kill "$terminal"' EXIT

# Runs ttymesh in an xterm of COLUMNSxROWS, and sets $window.
open_terminal() {
  LC_ALL=C.UTF-8 COLORTERM=truecolor xterm -u8 -fa 'DejaVu Sans Mono' -fs 10 -bg '#101014' -fg '#d8d8d8' \
    -geometry "$1+0+0" -e "${ttymesh[@]}" "${@:2}" &
  terminal=$!
  window=$(xdotool search --sync --onlyvisible --pid "$terminal" | tail -n 1)
  xdotool mousemove 0 0
  sleep 2
}

close_terminal() {
  xdotool key q
  wait "$terminal"
  terminal=
}

screenshot() {
  open_terminal 80x24 "${@:2}"
  import -window "$window" "$scratch/$1.png"
  close_terminal
}

# One whole turn, recorded from the screen.
open_terminal 100x32 --spin 72
ffmpeg -v error -f x11grab -draw_mouse 0 -window_id "$window" -framerate 10 -t 5 -i "$DISPLAY" -c:v ffv1 "$scratch/turn.mkv"
close_terminal
ffmpeg -v error -y -i "$scratch/turn.mkv" \
  -vf 'split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none' viewer.gif

screenshot 1 --demo gear --spin 0 --section y --rotate 20,0,0 --fit view --scale-bar
screenshot 2 --demo box --spin 0 --defects
screenshot 3 --demo knot --spin 0 --ground
screenshot 4 lesson rotation
montage "$scratch"/[1-4].png -tile 2x2 -geometry +3+3 -background '#505058' -strip +dither -colors 255 gallery.png
