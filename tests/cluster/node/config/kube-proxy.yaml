apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: {kubeconfig: "@STATE@/kubeconfig"}
mode: iptables
clusterCIDR: "@POD_RANGE@"
oomScoreAdj: @OOM_SCORE@
# Zero leaves the machine's connection tracking as it is.
conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
