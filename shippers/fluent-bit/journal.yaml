# The kubelet's, k3s's or RKE2's logs in the systemd journal, as planelog records.
# Needs Fluent Bit 4.1.2 or later.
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
    - name: systemd
      # The * gives each unit its own tag, which keeps their lines apart.
      tag: journal.*
      path: /var/log/journal
      db: /var/lib/planelog/journal.db
      systemd_filter:
        - _SYSTEMD_UNIT=kubelet.service
        - _SYSTEMD_UNIT=k3s.service
        - _SYSTEMD_UNIT=rke2-server.service
        - _SYSTEMD_UNIT=etcd.service

  filters:
    # It must be the first filter, because it sends the joined records through the pipeline again.
    - name: multiline
      match: journal.*
      multiline.key_content: MESSAGE
      multiline.parser: planelog_lines
      emitter_mem_buf_limit: 64M
    # klog writes local time. Give the node's offset here if it is not UTC.
    - name: record_modifier
      match: journal.*
      record: planelog_timezone +00:00
    - name: wasm
      match: journal.*
      wasm_path: /etc/planelog/planelog-fluent-bit.wasm
      function_name: normalize
    # A WASM filter cannot set the event's time, so this one takes it from the record.
    - name: parser
      match: journal.*
      key_name: timestamp
      parser: planelog_time
      reserve_data: on
      preserve_key: on

  outputs:
    - name: stdout
      match: journal.*
      format: json_lines
      json_date_format: iso8601
