#!/usr/bin/env bash
# Installs skillmine globally into a scratch folder, and runs a pass and the library from there.
#   scripts/check-package.sh         from the packed package
#   scripts/check-package.sh --git   from the last commit, as from a git URL. It may compile SQLite, which takes minutes.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
installed=$work/lib/node_modules/skillmine

if [ "${1:-}" = --git ]; then
  npm install --global --prefix "$work" "git+file://$checkout"
else
  (cd "$checkout" && npm pack --silent --pack-destination "$work" >/dev/null)
  npm install --global --prefix "$work" --silent --ignore-scripts ./skillmine-*.tgz
  # The checkout has compiled this very module already. Compiling it again would take minutes and prove nothing new.
  binary=node_modules/better-sqlite3/build/Release/better_sqlite3.node
  mkdir -p "$(dirname "$installed/$binary")"
  cp "$checkout/$binary" "$installed/$binary"
fi

mkdir -p home/.skillmine
ln -s "$(node -p process.execPath)" bin/node
cp -R "$installed/sample" home/exports
echo '{ "jsonl_dirs": ["~/exports"], "settle_minutes": 0 }' >home/.skillmine/config.json
run() { env -i HOME="$work/home" PATH="$work/bin" "$@"; }

run skillmine
run skillmine review list | grep -i 'pnpm' >/dev/null
run skillmine service print systemd | grep ExecStart >/dev/null
cd lib
run node --input-type=module -e "import { createSkillmine } from 'skillmine'; if (!(await createSkillmine().list()).length) process.exit(1)"
echo "The installed package runs a pass."
