# Fluent Bit with planelog on every control-plane node. The pipeline and the module come from a ConfigMap:
#
#   kubectl apply -f shippers/kubernetes/daemonset.yaml
#   kubectl -n planelog create configmap planelog \
#     --from-file=shippers/fluent-bit/node-files.yaml --from-file=dist/planelog-fluent-bit.wasm
apiVersion: v1
kind: Namespace
metadata:
  name: planelog
  labels:
    # Reading a node's logs needs hostPath volumes.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: planelog
  namespace: planelog
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: planelog
  template:
    metadata:
      labels:
        app.kubernetes.io/name: planelog
    spec:
      # It never calls the API server, so it keeps working while that is in trouble.
      automountServiceAccountToken: false
      nodeSelector:
        node-role.kubernetes.io/control-plane: ""
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
          effect: NoSchedule
      containers:
        - name: fluent-bit
          image: fluent/fluent-bit:5.1.1
          command: [/fluent-bit/bin/fluent-bit, --config=/etc/planelog/node-files.yaml]
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: planelog, mountPath: /etc/planelog, readOnly: true }
            - { name: logs, mountPath: /var/log, readOnly: true }
            - { name: positions, mountPath: /var/lib/planelog }
      volumes:
        - name: planelog
          configMap: { name: planelog }
        - name: logs
          hostPath: { path: /var/log, type: Directory }
        - name: positions
          hostPath: { path: /var/lib/planelog, type: DirectoryOrCreate }
