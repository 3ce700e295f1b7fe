#!/bin/sh
# Builds skillmine, puts it on PATH and starts it as a service. Safe to repeat.
set -eu

usage() {
  echo "usage: ./install.sh [--interval SECONDS] [--no-service] [--connect] [--vscode]"
}
refuse() {
  echo "install.sh: $1" >&2
  usage >&2
  exit 2
}
# True if the flag was given, or a person on a terminal says yes.
wanted() {
  [ "$1" = yes ] && return 0
  if [ ! -t 0 ] || [ ! -t 1 ]; then
    echo "Skipped: $2 (./install.sh $3)."
    return 1
  fi
  printf '%s? [y/N] ' "$2"
  read -r answer || return 1
  case $answer in [yY] | [yY][eE][sS]) return 0 ;; *) return 1 ;; esac
}

interval='' service=yes connect=ask vscode=ask
while [ $# -gt 0 ]; do
  case $1 in
    --interval)
      [ $# -gt 1 ] || refuse "--interval needs a number of seconds"
      interval=$2
      shift
      ;;
    --interval=*) interval=${1#*=} ;;
    [0-9]*) interval=$1 ;;
    --no-service) service=no ;;
    --connect) connect=yes ;;
    --vscode) vscode=yes ;;
    -h | --help) usage && exit 0 ;;
    *) refuse "unknown option $1" ;;
  esac
  shift
done
case $interval in *[!0-9]* | 0*) refuse "the interval must be a whole number of seconds, 1 or more" ;; esac

if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b >= 2019 ? 0 : 1)'; then
  echo "skillmine needs Node.js 20.19 or later." >&2
  exit 1
fi
cd "$(dirname "$0")"
cli=$(pwd -P)/dist/cli.js
node scripts/setup.mjs

link=$HOME/.local/bin/skillmine
if [ -e "$link" ] || [ -L "$link" ]; then
  [ "$(readlink "$link")" = "$cli" ] || echo "$link is not this copy's, and was left as it is. This copy is $cli." >&2
else
  mkdir -p "$HOME/.local/bin"
  ln -s "$cli" "$link"
  echo "Linked $link."
fi
case :$PATH: in *":$HOME/.local/bin:"*) ;; *) echo "Add $HOME/.local/bin to your PATH to run it as \"skillmine\"." ;; esac

status=0
if [ $service = yes ]; then
  node "$cli" service install ${interval:+--interval "$interval"} || status=$?
else
  node "$cli" consent || status=$?
fi
if wanted $connect "Add skillmine's hooks and skills to your agents" --connect; then node "$cli" connect || status=$?; fi
if command -v code >/dev/null && wanted $vscode "Install the VS Code extension" --vscode; then
  { npm run --silent vsix && code --install-extension dist/skillmine.vsix --force; } || status=$?
fi
echo 'Next: "skillmine doctor" checks the set-up, and "skillmine review" shows what was found.'
exit $status
