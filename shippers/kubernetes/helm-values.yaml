# Values for the official fluent-bit chart. Create the ConfigMap as daemonset.yaml shows, then:
#
#   helm install planelog fluent/fluent-bit -n planelog -f shippers/kubernetes/helm-values.yaml
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
tolerations:
  - key: node-role.kubernetes.io/control-plane
    operator: Exists
    effect: NoSchedule

args:
  - --config=/etc/planelog/node-files.yaml
  # The chart's probes and metrics need the HTTP server.
  - --http
  - --port=2020
# The chart's own probe asks for a health check that this pipeline does not turn on.
readinessProbe:
  httpGet: { path: /, port: http }

daemonSetVolumes:
  - name: logs
    hostPath: { path: /var/log, type: Directory }
  - name: positions
    hostPath: { path: /var/lib/planelog, type: DirectoryOrCreate }
daemonSetVolumeMounts:
  - { name: logs, mountPath: /var/log, readOnly: true }
  - { name: positions, mountPath: /var/lib/planelog }
extraVolumes:
  - name: planelog
    configMap: { name: planelog }
extraVolumeMounts:
  - { name: planelog, mountPath: /etc/planelog, readOnly: true }
