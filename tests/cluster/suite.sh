# shellcheck shell=bash
# `tests/run cluster`. The scenario is in tests/cluster/src, and the node in tests/cluster/node.
#
# CROUPIER_TEST_PROFILE names the folder under target/ whose binaries are run: dist unless told.

source tests/k8s/images.sh
source tests/cluster/images.sh

# Only the flag chooses a cluster, never the environment.
kubeconfig=
unset CROUPIER_TEST_OWN_NODE
export CROUPIER_TEST_GATEWAY_PORT=443
while (($#)); do
  case $1 in
    --kubeconfig)
      [[ -f ${2:-} ]] || fail "--kubeconfig needs a file"
      kubeconfig=$(cd "$(dirname "$2")" && pwd)/$(basename "$2")
      ;;
    --gateway-port)
      [[ ${2:-} =~ ^[1-9][0-9]{0,4}$ ]] || fail "--gateway-port needs a port"
      CROUPIER_TEST_GATEWAY_PORT=$2
      ;;
    *) fail "usage: tests/run cluster [--kubeconfig FILE [--gateway-port PORT]]" ;;
  esac
  shift 2
done
[[ -n $kubeconfig || $CROUPIER_TEST_GATEWAY_PORT == 443 ]] || fail "--gateway-port needs --kubeconfig"

need_cluster_tools() {
  local home=$TOOLS/cluster
  need_kubernetes || fail "the cluster suite needs micromamba, to install Kubernetes"
  PATH=$home/bin:$PATH
  [[ -x $home/bin/traefik ]] ||
    micromamba create --quiet --yes --prefix "$home" --channel conda-forge coredns grpcurl traefik >&2
  need_postgres
  need_redis
  need_openssl
  need_web_packages
}

check_node_can_run() {
  local instead="or give --kubeconfig FILE"
  can_run_images || fail "the suite's own node needs root on Linux, $instead"
  grep -q '^[0-9]*:memory:' /proc/self/cgroup || fail "the suite's own node needs cgroup v1, $instead"
  [[ -d ${CROUPIER_TEST_KUBERNETES_DEFINITIONS:-}/gateway-api ]] ||
    fail "set CROUPIER_TEST_KUBERNETES_DEFINITIONS as docs/contributors/building.md says, $instead"
}

need_node_tools() {
  local pair
  PATH=$PATH:/usr/sbin
  for pair in buildah:buildah conntrack:conntrack containerd:containerd ip:iproute2 iptables:iptables runc:runc; do
    command -v "${pair%:*}" >/dev/null || system_install "${pair#*:}" "${pair#*:}"
  done
  [[ -x /usr/lib/cni/ptp ]] || system_install containernetworking-plugins cni-plugins
  command -v busybox >/dev/null || system_install busybox-static busybox
}

build_cluster_suite() {
  export CROUPIER_TEST_PROFILE=${CROUPIER_TEST_PROFILE:-dist}
  cargo build --locked --workspace --bins --test cluster
  # Clippy turns some optimisations off.
  [[ $CROUPIER_TEST_PROFILE == debug ]] ||
    env -u RUSTC_WORKSPACE_WRAPPER cargo build --locked --profile "$CROUPIER_TEST_PROFILE" --workspace --bins
  npm --prefix services/web run --silent build --workspace sdk
}

# What a node could change on this machine, and must not.
machine_state() {
  hostname
  ip -brief link
  ip route
  iptables-save | grep -v '^[#:]' || true
  (cd /proc/sys && cat kernel/panic{,_on_oops} kernel/keys/root_max* vm/{overcommit_memory,panic_on_oom} net/ipv4/ip_forward)
  find /sys/fs/cgroup -name 'kubepods*' -o -name 'croupier-node*'
  grep -c -e kubelet -e containerd /proc/self/mountinfo || true
}

scenario=(cargo test --locked --workspace --test cluster)
[[ -n $kubeconfig ]] || check_node_can_run
need_cluster_tools
build_cluster_suite
if [[ -n $kubeconfig ]]; then
  CROUPIER_TEST_KUBECONFIG=$kubeconfig "${scenario[@]}" -- --nocapture
  return
fi

need_node_tools
built=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
rm -rf "$built/cluster"
export_images "$built/$CROUPIER_TEST_PROFILE" "$built/cluster/images"
before=$(machine_state)
CROUPIER_TEST_KUBERNETES_DEFINITIONS=$(realpath "$CROUPIER_TEST_KUBERNETES_DEFINITIONS") \
  "${scenario[@]}" --config "target.'cfg(unix)'.runner = ['$PWD/tests/cluster/node/run', '$built/cluster']" -- --nocapture ||
  fail "the cluster suite failed; the node's logs are in $built/cluster"
diff <(echo "$before") <(machine_state) || fail "the node changed something outside its namespaces"
rm -rf "$built/cluster"
