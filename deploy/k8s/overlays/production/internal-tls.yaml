apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            - {name: CROUPIER_INTERNAL_CERT_FILE, value: /etc/croupier/tls/tls.crt}
            - {name: CROUPIER_INTERNAL_KEY_FILE, value: /etc/croupier/tls/tls.key}
          volumeMounts:
            - {name: tls, mountPath: /etc/croupier/tls, readOnly: true}
      volumes:
        - name: tls
          # The mode is 0440.
          secret: {secretName: croupier-internal-tls, defaultMode: 288}
