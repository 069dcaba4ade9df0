global: {checkNewVersion: false, sendAnonymousUsage: false}
log: {level: INFO}
entryPoints:
  https:
    address: 127.0.0.1:443
    transport: {respondingTimeouts: {readTimeout: 0}}
providers:
  kubernetesGateway: {}
