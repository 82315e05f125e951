# Raw control-plane logs from one Kafka topic to planelog records in another. Run as many copies as there are partitions.
# A message is a log line, or an object with the line under `log` or `message`. The producer must join multi-line records.
input:
  redpanda:
    seed_brokers: [localhost:9092]
    topics: [control-plane-raw]
    consumer_group: planelog

pipeline:
  processors:
    # The module has no clock, so the message's own time tells it the year of a klog line.
    - mapping: |
        let event = content().string().parse_json().catch(null)
        root = if $event.type() == "object" && ($event.exists("log") || $event.exists("MESSAGE") || $event.exists("message")) {
          $event
        } else {
          { "log": content().string() }
        }
        root.planelog_reference_time = metadata("kafka_timestamp_unix").number().ts_format("2006-01-02T15:04:05Z", "UTC").catch(now())
    - wasm:
        module_path: /etc/planelog/planelog-redpanda-connect.wasm
        function: process

output:
  redpanda:
    seed_brokers: [localhost:9092]
    topic: control-plane
