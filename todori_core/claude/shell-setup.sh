# shellcheck shell=sh disable=SC1091
# Claude Code reads this before each Bash command. On a workbench, it gives the command the checks' environment.
export TODORI_SHELL_SETUP=1
case $PWD in
    */todori-*/checkouts/*/bench*/*) if [ -f "$PWD/../.todori-shell" ]; then . "$PWD/../.todori-shell"; fi ;;
esac
