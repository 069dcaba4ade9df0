# The programs that only the k8s suite needs.

KUBERNETES_VERSION=1.34
MODELS=(gateway-api@2.0.0 prometheus-operator@6.0.0)
if [[ -d ../shared/kubernetes ]]; then
  export CROUPIER_TEST_KUBERNETES_DEFINITIONS=${CROUPIER_TEST_KUBERNETES_DEFINITIONS:-$PWD/../shared/kubernetes}
fi

# Debian does not package the API server, so it comes from conda-forge. Fails if it cannot.
need_kubernetes() {
  local home=$TOOLS/kubernetes-$KUBERNETES_VERSION
  if [[ ! -x $home/bin/kube-apiserver ]] && command -v micromamba >/dev/null; then
    echo "tests/run: installing Kubernetes $KUBERNETES_VERSION" >&2
    micromamba create --quiet --yes --prefix "$home" --channel conda-forge etcd docker-compose \
      "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" >&2 ||
      fail "micromamba could not install Kubernetes"
  fi
  PATH=$PATH:$home/bin
  type kube-apiserver etcd kubectl &>/dev/null || return
  # The client that came with the server, rather than any other.
  PATH=$(dirname "$(command -v kube-apiserver)"):$PATH
}

# Debian's package is unpacked and not installed, which would start a Prometheus server.
need_promtool() {
  local home=$TOOLS/prometheus
  PATH=$PATH:$home/usr/bin
  if ! command -v promtool >/dev/null && command -v apt-get >/dev/null; then
    mkdir -p "$home"
    [[ $EUID != 0 ]] || apt-get update -qq >&2
    (cd "$home" && apt-get download -qq prometheus 2>/dev/null && dpkg --extract ./*.deb . && rm ./*.deb) ||
      fail "could not fetch Debian's prometheus package"
  fi
  command -v promtool >/dev/null
}

# Exports KUBERNETES_SCHEMAS, where the validators generated from the custom kinds' schemas are.
need_schemas() {
  export KUBERNETES_SCHEMAS=$TOOLS/$(IFS=+ && echo "${MODELS[*]}")
  [[ -d $KUBERNETES_SCHEMAS/node_modules ]] && return
  need_npm
  npm install --silent --no-save --prefix "$KUBERNETES_SCHEMAS" "${MODELS[@]/#/@kubernetes-models/}" >&2
}

can_run_images() {
  [[ $EUID == 0 && $OSTYPE == linux* ]]
}

can_run_kubernetes() {
  need_kubernetes && need_promtool
}

need_k8s_tools() {
  need_postgres
  need_redis
  need_openssl
  need_schemas
  if can_run_images; then
    command -v runc >/dev/null || system_install runc runc
    command -v buildah >/dev/null || system_install buildah buildah
  fi
}
