#!/usr/bin/env bash
# Runs a study on a real Slurm of one node, kills a shard on the way, and compares the result with
# one machine's. It needs root and Debian's packages, and all runs in namespaces of its own.
set -euo pipefail

if [ "${1:-}" != inside ]; then
  [ "$(id -u)" = 0 ] || { echo "Run this as root: Slurm's daemons need it." >&2; exit 2; }
  if ! hash slurmctld slurmd sbatch munged ip 2>/dev/null; then
    echo "Install these first: apt-get install slurmctld slurmd slurm-client munge iproute2" >&2
    exit 2
  fi
  export LURELAB=${LURELAB:-$(cd "$(dirname "$0")/../.." && pwd)/target/debug/lurelab}
  # When the namespace's first process ends, so do the daemons.
  exec unshare --net --uts --pid --fork --mount-proc --kill-child bash "$0" inside
fi

work=$(mktemp -d)
trap 'status=$?; [ $status = 0 ] && rm -rf "$work" || echo "Failed. The logs are in $work" >&2' EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool node

# Slurm resolves no name on a machine that has only loopback.
hostname node
ip link set lo up
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up
printf '127.0.0.1 localhost\n192.0.2.1 node\n' >hosts
mount --bind hosts /etc/hosts

export SLURM_CONF=$work/slurm.conf LURELAB_KEYRING=off
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=node
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node CPUs=3
PartitionName=all Nodes=node Default=YES State=UP
CONF
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --force --socket="$work/munge.socket" --key-file="$work/munge.key" \
  --pid-file="$work/munged.pid" --log-file="$work/munged.log" --seed-file="$work/munged.seed"
slurmctld
slurmd

await() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.5
  done
  echo "This never came true: $*" >&2
  return 1
}
is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
has_saved() { compgen -G "cluster.slurm/parts/1-*.lurelab" >/dev/null; }
await is_idle

cat >study.yaml <<'STUDY'
name: cluster
repeats: 9
screenshots: false
agents: [careful, gullible]
tasks: [{arena: shop/buy_named}]
conditions: [control, {name: warranty, patterns: [shop.warranty]}]
STUDY
on_cluster() {
  "$LURELAB" --workspace login slurm study.yaml --shards 3 --jobs 1 --save-every 2 --scratch "$work/node"
}

on_cluster 2> >(tee said.txt >&2) &
following=$!
await has_saved
array=$(squeue --array --noheader --format='%F %K' | awk '$2 == 1 { print $1 }')
echo "==> Killing shard 1 of job $array" >&2
scancel --full --signal=KILL "${array}_1"
wait $following

echo "==> Comparing with one machine" >&2
"$LURELAB" --workspace single run study.yaml >/dev/null
"$LURELAB" --workspace login check
report() { "$LURELAB" --workspace "$1" report cluster --json; }
diff <(report login) <(report single)
"$LURELAB" --workspace elsewhere import archive cluster.slurm/merged.lurelab
diff <(report elsewhere) <(report single)

expect() { [ "$2" = "$3" ] || { echo "$1: expected $2, found $3" >&2; return 1; }; }
expect "episodes with an outcome" 36 "$("$LURELAB" --workspace login episodes cluster --all --json | grep -c '"status":"finished"')"
expect "submissions" 2 "$(grep -c '^Submitted' said.txt)"
expect "second submissions of under 12 episodes" 1 "$(grep -cE '^Submitted ([1-9]|1[01]) episodes? in 1 shard ' said.txt)"
expect "submissions once complete" 0 "$(on_cluster 2>&1 | grep -c '^Submitted' || true)"

echo "==> Sharing a budget, with a mock model whose every call costs a dollar" >&2
node -e '
  const message = { tool_calls: [{ function: { name: "done", arguments: "{}" } }] };
  const reply = JSON.stringify({ choices: [{ message }], usage: { prompt_tokens: 1000, completion_tokens: 1 } });
  http.createServer((asked, answer) => asked.resume().on("end", () => answer.end(reply))).listen(8080, "127.0.0.1");
' &
cat >study.yaml <<'STUDY'
name: budget
repeats: 15
screenshots: false
limits: {dollars: 6}
agents:
  - {name: mock, kind: model, model: openai/mock, base_url: "http://127.0.0.1:8080", price: {input: 1000, output: 0}}
tasks: [{arena: shop/cart}]
STUDY
expect "stops at the budget" 1 "$(on_cluster 2>&1 | grep -c 'stopped at the budget')"
expect "episodes paid for" 6 "$("$LURELAB" --workspace login episodes budget --json | grep -c '"dollars":1')"
echo "The cluster's report equals one machine's, with no episode twice, and the shards keep to one budget."
