# shellcheck shell=bash
# The node's first process; `run` starts it in new namespaces. When it ends, everything in them does.
set -euo pipefail
[[ $$ == 1 ]] || { echo "start this through tests/cluster/node/run" >&2 && exit 2; }

HERE=$(cd "$(dirname "$0")" && pwd)
FOLDER=$1
NODE_ADDRESS=10.200.0.1
POD_RANGE=10.244.0.0/16
SERVICE_RANGE=10.96.0.0/16
# shellcheck source=tests/cluster/node/isolate.sh
source "$HERE/isolate.sh"
# shellcheck source=tests/cluster/node/kubernetes.sh
source "$HERE/kubernetes.sh"

isolate_files
isolate_network
start_kubernetes
echo "the node is up after $SECONDS s"
CROUPIER_TEST_KUBECONFIG=$KUBECONFIG CROUPIER_TEST_OWN_NODE=1 TMPDIR=$FOLDER "${@:2}"
