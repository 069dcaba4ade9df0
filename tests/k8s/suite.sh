# `tests/run k8s`. The scenarios in Rust are in tests/k8s/src.

source tests/k8s/admission.sh
source tests/k8s/images.sh

skipped() {
  echo "tests/run: SKIPPED: $*" >&2
}

if ! can_run_kubernetes; then
  skipped "the k8s suite needs promtool, and micromamba or else kubectl, kube-apiserver and etcd"
  return
fi
need_k8s_tools

promtool check rules deploy/monitoring/alerts.yaml
promtool test rules tests/k8s/alerts.test.yaml
check_admission
check_compose

cargo build --locked --workspace --bins --test k8s
cargo test --locked --workspace --test k8s -- --test-threads 2 "$@"

if can_run_images; then
  check_images "${CARGO_TARGET_DIR:-target}/debug"
else
  skipped "running the images needs root on Linux"
fi
