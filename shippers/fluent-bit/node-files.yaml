# The control plane's container logs on a node, as planelog records. Needs Fluent Bit 4.1.2 or later.
# Put planelog-fluent-bit.wasm in /etc/planelog, create /var/lib/planelog, and replace the output.
service:
  flush: 1

multiline_parsers:
  - name: planelog_lines
    type: regex
    flush_timeout: 1000
    rules:
      # klog: trace steps, key=< values, indented text, health checks, and the goroutines after a fatal line.
      - state: start_state
        regex: '/^[IWEF]\d{4} \d\d:\d\d:\d\d\.\d{6} /'
        next_state: klog
      - state: klog
        regex: '/^(Trace\[\d+\]: |[ \t]|[-+] \t|\[[-+]\]|[}\]]|\w+z check (failed|passed))/'
        next_state: klog
      - state: klog
        regex: '/^goroutine \d+ /'
        next_state: crash
      # A Go panic runs to the next line that starts a record.
      - state: start_state
        regex: '/^(panic: |fatal error: |SIG[A-Z]+: |goroutine \d+ )/'
        next_state: crash
      - state: crash
        regex: '/^(?![IWEF]\d{4} \d\d:|\{"|\d{4}[-\/]\d\d[-\/]\d\d|time=|Flag --)/'
        next_state: crash

parsers:
  - name: planelog_time
    format: regex
    regex: "^(?<event_time>.+)$"
    time_key: event_time
    time_format: "%Y-%m-%dT%H:%M:%S.%L%z"

pipeline:
  inputs:
    - name: tail
      # The * gives each file its own tag, which keeps their lines apart and names the component.
      tag: kube.*
      path: /var/log/containers/etcd-*.log,/var/log/containers/kube-apiserver-*.log,/var/log/containers/kube-controller-manager-*.log,/var/log/containers/kube-scheduler-*.log
      db: /var/lib/planelog/node-files.db
      read_from_head: on
      refresh_interval: 5
      multiline.parser: cri, docker
      # With the default, one 40 KB line makes tail skip the rest of its file.
      buffer_max_size: 4M

  filters:
    # It must be the first filter, because it sends the joined records through the pipeline again.
    - name: multiline
      match: kube.*
      multiline.key_content: log
      multiline.parser: planelog_lines
      emitter_mem_buf_limit: 64M
    - name: wasm
      match: kube.*
      wasm_path: /etc/planelog/planelog-fluent-bit.wasm
      function_name: normalize
    # A WASM filter cannot set the event's time, so this one takes it from the record.
    - name: parser
      match: kube.*
      key_name: timestamp
      parser: planelog_time
      reserve_data: on
      preserve_key: on

  outputs:
    - name: stdout
      match: kube.*
      format: json_lines
      json_date_format: iso8601
