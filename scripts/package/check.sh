#!/usr/bin/env bash
# Installs Lurelab both ways, each on a bare Debian that cannot see the checkout, and runs the demo
# there as a user who is not root. It needs root, and `npm run package` to have built the .deb.
# Usage: check.sh [deb] [cargo]
set -euo pipefail

[ "$(id -u)" = 0 ] || { echo "Run this as root: it sets up a system in a folder." >&2; exit 2; }
if ! hash debootstrap bwrap 2>/dev/null; then
  echo "Install these first: apt-get install debootstrap bubblewrap" >&2
  exit 2
fi
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"

# A chroot would not do: the kernel lets nothing in one make the namespaces of Chromium's sandbox.
as_root() {
  bwrap --bind "$system" / --dev /dev --proc /proc --perms 1777 --tmpfs /dev/shm --unshare-pid \
    --die-with-parent --cap-add ALL --clearenv --setenv PATH /usr/sbin:/usr/bin "${mounts[@]}" \
    --setenv LANG C.UTF-8 --setenv DEBIAN_FRONTEND noninteractive "$@"
}
# The sandbox of a builder needs a /proc with nothing mounted over its parts.
as_user() {
  as_root --chdir /home/tester --setenv HOME /home/tester sh -c 'mount -t proc proc /proc && exec "$@"' - \
    setpriv --reuid tester --regid tester --init-groups bash -euxo pipefail -c "$1"
}
install() { as_root apt-get install -qq --no-install-recommends "$@" >/dev/null; }

new_system() {
  system=$work/$1 mounts=()
  if [ ! -d "$work/bare" ]; then
    debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$work/bare" >/dev/null
  fi
  cp -a "$work/bare" "$system"
  # Browsers come from the security archive, so it needs this machine's sources.
  rm "$system/etc/apt/sources.list"
  grep -lr debian.org /etc/apt/sources.list* | xargs cp --parents -t "$system"
  as_root apt-get update -qq
  as_root useradd --create-home tester
}

DEMO='
  [ "$(id -u)" != 0 ]
  lurelab demo -o demo.pdf >/dev/null
  [ "$(lurelab episodes demo --json | grep -c "\"status\":\"finished\"")" = 108 ]
  grep -q ^%PDF demo.pdf
  lurelab check'

check_deb() {
  new_system deb
  cp "$(ls -t "${CARGO_TARGET_DIR:-$checkout/target}"/release/bundle/deb/*.deb | head -1)" "$system/tmp/lurelab.deb"
  install /tmp/lurelab.deb
  as_user "$DEMO"'
    lurelab video "$(lurelab episodes demo --json | sed -nE "1s/^\{\"id\":\"([^\"]+).*/\1/p")" -o demo.mp4
    lurelab run /usr/share/doc/lurelab/data/studies/tea-shop.yaml
    echo "{name: a, kind: script, steps: [run: {command: echo Hello > index.html}]}" > builder.yaml
    lurelab build "Say hello." --agent builder.yaml --out app
    grep Hello app/index.html
    lurelab doctor'

  # Only now, so that none of these stands in for a dependency that the package forgot.
  install man-db desktop-file-utils xvfb xauth xdotool
  as_user '
    man lurelab-run | grep -- --shard
    . /usr/share/bash-completion/completions/lurelab
    complete -p lurelab
    desktop-file-validate /usr/share/applications/Lurelab.desktop
    ls /usr/share/icons/hicolor/*/apps/lurelab-app.png
    xvfb-run bash -c "lurelab-app & timeout 60 xdotool search --sync --onlyvisible --name ^Lurelab && sleep 5 && kill \$!"'
  echo "The package installs and runs the demo."
}

check_cargo() {
  new_system cargo
  install gcc libc6-dev ca-certificates chromium-headless-shell chromium-sandbox fonts-liberation
  cp /etc/ssl/certs/ca-certificates.crt "$system/etc/ssl/certs/"
  git clone --quiet --bare "$checkout" "$system/home/tester/lurelab.git"
  as_root chown -R tester /home/tester
  mounts=(--ro-bind "$(rustc --print sysroot)" /usr/local)
  as_user '
    if type node || /sbin/ldconfig -p | grep -i webkit; then exit 1; fi
    PATH=/usr/local/bin:$PATH cargo install --quiet --locked --git "file://$HOME/lurelab.git" lurelab
    rm -rf lurelab.git .cargo/git .cargo/registry
    PATH=$HOME/.cargo/bin:$PATH'"$DEMO"
  echo "The command installs with Cargo alone and runs the demo."
}

[ $# -gt 0 ] || set -- deb cargo
for way in "$@"; do
  "check_$way"
done
