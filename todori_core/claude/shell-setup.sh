# shellcheck shell=sh disable=SC1091
# Claude Code reads this before each Bash command. On a workbench, it gives the command the checks' environment.
# The sign of a workbench lies in .git, where no cloned repository can put it.
export TODORI_SHELL_SETUP=1
todori_folder=$PWD
while [ "$todori_folder" != "${todori_folder%/*}" ]; do
    if [ -f "$todori_folder/.git/todori-workbench.json" ] && [ -f "$todori_folder/../.todori-shell" ]; then
        . "$todori_folder/../.todori-shell"
        break
    fi
    todori_folder=${todori_folder%/*}
done
unset todori_folder
