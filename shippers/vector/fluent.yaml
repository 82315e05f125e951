# Fluent Bit reads the node's logs and keeps its position, and Vector does the rest.
# In either Fluent Bit pipeline, replace the output with:
#
#   - name: forward
#     match: '*'
#     host: 127.0.0.1
#     port: 24224
#     require_ack_response: on
sources:
  control_plane:
    type: fluent
    mode: tcp
    address: 127.0.0.1:24224

sinks:
  out:
    type: console
    inputs: [control_plane]
    encoding:
      codec: json
