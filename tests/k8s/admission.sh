# Has a real API server, with no nodes behind it, judge both overlays.

start_api_server() {
  local home=$SCRATCH/kubernetes etcd peer port token started=$SECONDS
  etcd=http://127.0.0.1:$(free_port) peer=http://127.0.0.1:$(free_port) port=$(free_port)
  token=$(openssl rand -hex 16)
  mkdir "$home"
  echo "$token,tests,tests,system:masters" >"$home/tokens"
  openssl ecparam -genkey -name prime256v1 -noout -out "$home/key"
  etcd --data-dir "$home/etcd" --unsafe-no-fsync --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" &>"$home/etcd.log" &
  local etcd_pid=$!
  kube-apiserver --etcd-servers "$etcd" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --secure-port "$port" --cert-dir "$home" --token-auth-file "$home/tokens" --authorization-mode RBAC \
    --service-account-issuer tests --service-account-key-file "$home/key" \
    --service-account-signing-key-file "$home/key" --service-cluster-ip-range 10.96.0.0/16 \
    --endpoint-reconciler-type none &>"$home/log" &
  # The API server stops cleanly only while etcd is still there.
  SERVER_PIDS=($! "$etcd_pid")

  export KUBECONFIG=$home/config KUBECACHEDIR=$home/cache
  {
    kubectl config set-cluster tests --server "https://127.0.0.1:$port"
    kubectl config set clusters.tests.certificate-authority "$home/apiserver.crt"
    kubectl config set-credentials tests --token "$token"
    kubectl config set-context tests --cluster tests --user tests --namespace croupier
    kubectl config use-context tests
  } >/dev/null
  until kubectl get --raw /readyz &>/dev/null; do
    kill -0 "${SERVER_PIDS[@]}" 2>/dev/null && ((SECONDS - started < 120)) ||
      fail "the API server did not start: $(tail "$home/log" "$home/etcd.log")"
    sleep 0.5
  done
}

# stand_in_kind KIND PLURAL.GROUP VERSION: the API server then stores such objects, and checks nothing.
stand_in_kind() {
  kubectl create --filename - >/dev/null <<YAML
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: $2
  annotations: {api-approved.kubernetes.io: "unapproved, a stand-in for tests"}
spec:
  group: ${2#*.}
  scope: Namespaced
  names: {kind: $1, plural: ${2%%.*}}
  versions:
    - name: $3
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
YAML
}

# schemas.mjs checks all but Envoy Gateway's policy, with or without the real definitions.
define_kinds() {
  local file folder=${CROUPIER_TEST_KUBERNETES_DEFINITIONS:-}
  if [[ -n $folder ]]; then
    for file in "$folder"/gateway-api/*_{gateways,httproutes}.yaml "$folder"/envoy-gateway/*_backendtrafficpolicies.yaml; do
      kubectl create --filename "$file" >/dev/null
    done
  else
    skipped "the real definitions of Gateway API and Envoy Gateway need CROUPIER_TEST_KUBERNETES_DEFINITIONS"
    stand_in_kind Gateway gateways.gateway.networking.k8s.io v1
    stand_in_kind HTTPRoute httproutes.gateway.networking.k8s.io v1
    stand_in_kind BackendTrafficPolicy backendtrafficpolicies.gateway.envoyproxy.io v1alpha1
  fi
  stand_in_kind PodMonitor podmonitors.monitoring.coreos.com v1
  kubectl wait --for condition=Established customresourcedefinitions --all >/dev/null
}

# is_refused EDIT WORDS: the dev overlay, after this edit by sed, is refused with these words.
is_refused() {
  local refusal
  refusal=$(kubectl kustomize deploy/k8s/overlays/dev | sed "$1" |
    kubectl --warnings-as-errors apply --dry-run=server --filename - 2>&1) && fail "admitted after $1"
  [[ $refusal == *"$2"* ]] || fail "$refusal"
}

check_admission() {
  local admit=(kubectl --warnings-as-errors) overlay
  start_api_server
  define_kinds
  cp -R deploy "$SCRATCH"
  "${admit[@]}" apply --filename deploy/k8s/base/namespace.yaml >/dev/null
  for overlay in dev production; do
    CROUPIER_DATABASE_URL=postgres://db CROUPIER_REDIS_URL=redis://redis deploy/secrets "$overlay" |
      "${admit[@]}" create --dry-run=server --filename - >/dev/null
    sed 's|# - ../../components/|- ../../components/|' "deploy/k8s/overlays/$overlay/kustomization.yaml" \
      >"$SCRATCH/deploy/k8s/overlays/$overlay/kustomization.yaml"
    "${admit[@]}" apply --dry-run=server --validate=strict --kustomize "$SCRATCH/deploy/k8s/overlays/$overlay" \
      --output json | node tests/k8s/schemas.mjs
    echo "the API server admits the $overlay overlay, with every component"
  done

  is_refused 's/runAsNonRoot: true/runAsNonRoot: false/' 'violate PodSecurity'
  [[ -z ${CROUPIER_TEST_KUBERNETES_DEFINITIONS:-} ]] || is_refused 's/type: Headers/type: Cookie/' 'the cookie field must be set'
  stop_background_servers
}

check_compose() {
  local compose=(docker compose)
  command -v docker-compose >/dev/null && compose=(docker-compose)
  "${compose[@]}" version &>/dev/null || { skipped "the Compose file needs Docker Compose"; return; }
  deploy/secrets compose >"$SCRATCH/env"
  "${compose[@]}" --project-directory deploy/compose --env-file "$SCRATCH/env" --profile tools config --quiet
  promtool check config --syntax-only deploy/compose/prometheus.yaml
}
