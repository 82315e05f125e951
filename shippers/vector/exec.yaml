# Vector runs the command and reads its records. It keeps no position: after a restart it reads from the end again.
sources:
  control_plane:
    type: exec
    mode: streaming
    command:
      - sh
      - -c
      - journalctl --follow --lines=0 --output=json --unit=kubelet --unit=k3s | planelog
    # Otherwise diagnostics become events.
    include_stderr: false
    streaming:
      respawn_on_exit: true
    framing:
      method: newline_delimited
    decoding:
      codec: json

transforms:
  typed:
    type: remap
    inputs: [control_plane]
    source: .timestamp = parse_timestamp(.timestamp, "%+") ?? now()

sinks:
  out:
    type: console
    inputs: [typed]
    encoding:
      codec: json
