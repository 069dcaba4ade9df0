apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Nothing outside the node's network namespace can reach it.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
clusterDomain: cluster.local
clusterDNS: ["@NODE_ADDRESS@"]
failSwapOn: false
evictionHard: {memory.available: 100Mi}
# It then checks the kernel's settings, and never writes them.
protectKernelDefaults: true
# Other values need CAP_SYS_RESOURCE.
oomScoreAdj: @OOM_SCORE@
maxOpenFiles: @OPEN_FILES@
# An edited ConfigMap reaches its pods this soon, rather than in a minute.
syncFrequency: 15s
