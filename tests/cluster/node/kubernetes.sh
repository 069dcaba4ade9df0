# shellcheck shell=bash
# Starts the control plane, the kubelet, DNS and a gateway, each as a process of the node.

STATE=/var/lib/node

# daemon PROGRAM ARGUMENT...
daemon() {
  "$@" &>"/var/log/$1.log" </dev/null &
}

# system_daemon PROGRAM ARGUMENT...: these share one weight, as under systemd. Otherwise each of their
# threads would weigh as much as all the pods, and starting pods would starve those that are serving.
system_daemon() {
  local shares=(/sys/fs/cgroup/*/cpu.shares) cgroup
  cgroup=$(dirname "${shares[0]}")/system
  mkdir -p "$cgroup"
  daemon "$@"
  echo $! >"$cgroup/cgroup.procs"
}

# await WHAT COMMAND...
await() {
  local started=$SECONDS
  until "${@:2}" &>"$STATE/await"; do
    ((SECONDS - started < 180)) || { echo "gave up waiting for $1: $(<"$STATE/await")" >&2 && exit 1; }
    sleep 1
  done
}

# Copies the files in config/ to the node, with its values filled in.
write_configuration() {
  local file
  mkdir -p "$STATE" /etc/cni/net.d /var/lib/volumes/{1,2}
  for file in "$HERE"/config/*; do
    sed -e "s|@STATE@|$STATE|; s|@NODE_ADDRESS@|$NODE_ADDRESS|; s|@POD_RANGE@|$POD_RANGE|" \
      -e "s|@OPEN_FILES@|$(ulimit -Hn)|; s|@OOM_SCORE@|$(</proc/self/oom_score_adj)|" "$file" >"$STATE/${file##*/}"
  done
  rm -f /etc/cni/net.d/*
  cp "$STATE/pods.conflist" /etc/cni/net.d
}

start_control_plane() {
  local token authority=$STATE/apiserver.crt
  token=$(openssl rand -hex 16)
  echo "$token,tests,tests,system:masters" >"$STATE/tokens"
  openssl ecparam -genkey -name prime256v1 -noout -out "$STATE/key"
  system_daemon etcd --data-dir "$STATE/etcd" --unsafe-no-fsync
  system_daemon kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$NODE_ADDRESS" \
    --cert-dir "$STATE" --token-auth-file "$STATE/tokens" --authorization-mode RBAC \
    --service-account-issuer tests --service-account-key-file "$STATE/key" \
    --service-account-signing-key-file "$STATE/key" --service-cluster-ip-range "$SERVICE_RANGE"

  export KUBECONFIG=$STATE/kubeconfig
  {
    kubectl config set-cluster node --server "https://$NODE_ADDRESS:6443"
    kubectl config set clusters.node.certificate-authority "$authority"
    kubectl config set-credentials tests --token "$token"
    kubectl config set-context node --cluster node --user tests
    kubectl config use-context node
  } >/dev/null
  await "the API server" kubectl get --raw /readyz
  system_daemon kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
  system_daemon kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --service-account-private-key-file "$STATE/key" --root-ca-file "$authority"
}

start_runtime() {
  local archive
  system_daemon containerd --config "$STATE/containerd.toml"
  await containerd ctr version
  for archive in "$FOLDER"/images/*.tar; do
    ctr --namespace k8s.io images import "$archive" >/dev/null
  done
}

start_kubernetes() {
  write_configuration
  start_runtime
  start_control_plane
  system_daemon kubelet --kubeconfig "$KUBECONFIG" --config "$STATE/kubelet.yaml" --node-ip "$NODE_ADDRESS"
  system_daemon kube-proxy --config "$STATE/kube-proxy.yaml"
  daemon coredns -conf "$STATE/Corefile"
  daemon node "$HERE/custom-metrics.mjs" "$STATE"/apiserver.{crt,key}

  kubectl create --recursive --filename "$CROUPIER_TEST_KUBERNETES_DEFINITIONS" >/dev/null
  kubectl wait --for condition=Established customresourcedefinitions --all >/dev/null
  kubectl create --filename "$STATE/objects.yaml" >/dev/null
  daemon traefik --configFile "$STATE/traefik.yaml"
  await "the node" kubectl wait --for condition=Ready node/node --timeout 5s
  await "the gateway" kubectl wait --for condition=Accepted gatewayclass/eg --timeout 5s
}
