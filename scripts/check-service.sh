#!/usr/bin/env bash
# Runs the service under a live systemd, as a user who is not root, in a Debian guest that has no way out to a network.
#   sudo scripts/check-service.sh FOLDER [OLD.tgz]
# FOLDER keeps the Debian tree between runs. OLD.tgz is a packed earlier release, which is installed first and then
# upgraded to this checkout. It needs x86-64 Linux, debootstrap, qemu-system-x86_64, ssh and a Node that is one file,
# as nodejs.org's is. Emulation makes it slow, so CI does not run it.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(realpath -m "${1:?usage: check-service.sh FOLDER [OLD.tgz]}")
old=${2:+$(realpath "$2")}
root=$work/root port=${PORT:-22022}

stage() {
  npm install --global --prefix "$root/home/ann/$1" --silent --ignore-scripts "$2"
  local binary=node_modules/better-sqlite3/build/Release/better_sqlite3.node
  install -D "$checkout/$binary" "$root/home/ann/$1/lib/node_modules/skillmine/$binary"
}

build_image() {
  mkdir -p "$work"
  [ -e "$work/bootstrapped" ] || debootstrap --variant=minbase \
    --include=systemd-sysv,dbus,dbus-user-session,libpam-systemd,openssh-server,linux-image-cloud-amd64,procps,udev \
    bookworm "$root"
  touch "$work/bootstrapped"
  rm -rf "$root/home/ann" "$work"/key* "$work"/skillmine-*.tgz "$work/disk"
  grep -q ^ann: "$root/etc/passwd" || chroot "$root" useradd --shell /bin/bash --password '*' ann
  printf '[Match]\nName=e*\n[Network]\nAddress=10.0.2.15/24\n' >"$root/etc/systemd/network/guest.network"
  chroot "$root" systemctl --quiet enable systemd-networkd
  ssh-keygen -q -t ed25519 -N '' -f "$work/key"
  for home in root home/ann; do install -D "$work/key.pub" "$root/$home/.ssh/authorized_keys"; done
  install "$(node -p process.execPath)" "$root/usr/local/bin/node"
  (cd "$checkout" && node scripts/build.mjs && npm pack --silent --ignore-scripts --pack-destination "$work" >/dev/null)
  stage .local "${old:-$(echo "$work"/skillmine-*.tgz)}"
  stage first "$work"/skillmine-*.tgz
  cp -a "$root/home/ann/first" "$root/home/ann/second"
  chroot "$root" chown -R ann: /home/ann
  mke2fs -q -t ext4 -d "$root" "$work/disk" 3G >/dev/null
}

login() {
  ssh -q -F /dev/null -i "$work/key" -p "$port" -o IdentitiesOnly=yes -o BatchMode=yes -o ConnectTimeout=30 \
    -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null "$@" </dev/null
}
as_root() { login root@127.0.0.1 "$1"; }
as_ann() { login ann@127.0.0.1 "export PATH=~/.local/bin:\$PATH; set -e; $1"; }
step() { echo "== $1 (${SECONDS} s)"; }
# Waits as root, since a login of ann's would start her services.
await() {
  local end=$((SECONDS + 900))
  until as_root "$1"; do
    [ $SECONDS -lt $end ] || { echo "Never came true: $1" >&2 && exit 1; }
    sleep 3
  done
}
log=/home/ann/.skillmine/logs/skillmine.log
no_process='! pgrep -u ann -x node >/dev/null'
passes() { as_root "grep -c 'Pass: ' $log || true"; }
await_pass_after() { await "[ \"\$(grep -sc 'Pass: ' $log)\" -gt $1 ] 2>/dev/null"; }
# As npm does it: the old folder is moved aside, and the new one takes its place.
upgrade_from() { as_ann "cd .local/lib/node_modules; mv skillmine .old; mv ~/$1/lib/node_modules/skillmine .; rm -r .old"; }
reboot_guest() {
  local boot
  boot=$(as_root 'cat /proc/sys/kernel/random/boot_id')
  as_root 'systemctl reboot' || true
  await "! grep -q $boot /proc/sys/kernel/random/boot_id"
}

build_image
qemu-system-x86_64 -accel tcg -cpu max -smp 1 -m 2G -display none -serial "file:$work/console.log" \
  -kernel "$root/vmlinuz" -initrd "$root/initrd.img" -append 'root=/dev/vda rw console=ttyS0 no_timer_check' \
  -drive "file=$work/disk,format=raw,if=virtio" -device virtio-rng-pci \
  -nic "user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:$port-:22" &
guest=$!
trap '[ $? = 0 ] || as_root "journalctl -n 30 _UID=\$(id -u ann); tail $log" || true; kill $guest' EXIT
await true

step 'Install, and see a pass'
login ann@127.0.0.1 'sleep 3600' &
as_ann 'mkdir -m 700 .skillmine; cp -R .local/lib/node_modules/skillmine/sample exports
  echo "{\"jsonl_dirs\": [\"~/exports\"], \"settle_minutes\": 0, \"mining_backend\": \"rules\"}" >.skillmine/config.json
  skillmine service install'
await_pass_after 0
as_ann 'skillmine review list | grep -i pnpm >/dev/null; skillmine service status | grep "and running"'

step 'Upgrade, and install again, as the changelog asks'
seen=$(passes)
upgrade_from first
as_ann 'skillmine service install'
await_pass_after "$seen"

step 'Upgrade while it runs: it restarts by itself'
seen=$(passes)
upgrade_from second
await_pass_after "$seen"
as_ann "grep 'was upgraded' $log; skillmine review list | grep -i pnpm >/dev/null; skillmine doctor"

for signal in KILL TERM; do
  step "Send it SIG$signal, and see it come back"
  seen=$(passes)
  as_ann "kill -$signal \$(systemctl --user show --value --property=MainPID skillmine)"
  await_pass_after "$seen"
  as_ann 'systemctl --user is-active skillmine'
done

step 'Reboot: it starts at login'
seen=$(passes)
reboot_guest
as_root "$no_process && tail -n 1 $log | grep Stopped"
login ann@127.0.0.1 'sleep 3600' &
await_pass_after "$seen"

step 'Install again, from a shell whose XDG_CONFIG_HOME systemd does not know'
seen=$(passes)
as_ann 'export XDG_CONFIG_HOME=~/dotfiles; skillmine service install --interval 900; skillmine service status | grep "and running"'
await_pass_after "$seen"
as_root "grep 'every 900 s' $log"

step 'Reboot with lingering: it starts with nobody logged in'
as_root 'loginctl enable-linger ann'
seen=$(passes)
reboot_guest
await_pass_after "$seen"

step 'Uninstall'
as_ann 'skillmine uninstall; skillmine service status | grep "Not installed"
  [ -z "$(systemctl --user list-units --all --no-legend "skillmine*"; find ~ -name skillmine.service -not -path "*/node_modules/*")" ]
  skillmine review list | grep -i pnpm >/dev/null'
as_root "$no_process"
step 'The service works under systemd'
