// The filter inside a real Fluent Bit: tail, the filter, and no output.

import { join } from "node:path";
import { run, which } from "../scripts/shell.js";
import { folder, log } from "./data.js";
import { buildPeer, compare, measure, table } from "./measure.js";

const WASM = "wasm32-unknown-unknown";
const MODULE = "dist/planelog-fluent-bit.wasm";

export function benchFilter() {
  table("The filter in Fluent Bit, 20 MB, CPU time of the whole process");
  const [fluentBit, wamrc] = [which("fluent-bit"), which("wamrc")];
  const compiled = join(folder, "planelog.aot");
  const serdeFilter = buildPeer("serde-filter", `${WASM}/release/serde_filter.wasm`, [`--target=${WASM}`]);
  if (fluentBit && wamrc) run(wamrc, ["-v=0", "--size-level=3", "-o", compiled, MODULE]);
  /** @param {string} path */
  const wasm = (path) => `-F wasm -m * -p wasm_path=${path} -p function_name=normalize`;
  for (const [kind, interpreted, ahead] of /** @type {const} */ ([
    ["etcd", 3, 1],
    ["klog", 1, 0.8],
  ])) {
    const tail = "-q -f 0.2 -R benches/peers/parsers.conf -i tail -t log -p read_from_head=on -p exit_on_eof=on -p";
    /** @param {string} filters */
    const pipeline = (filters) => [
      fluentBit,
      ...tail.split(" "),
      `path=${log(kind, 20)}`,
      ...`${filters} -o null -m *`.split(" "),
    ];
    const serde = `${wasm(serdeFilter)} -p wasm_heap_size=1M -p wasm_stack_size=256K`;
    const lua = `${kind === "etcd" ? "-F parser -m * -p key_name=log -p parser=json " : ""}-F lua -m * -p script=benches/peers/filter.lua -p call=${kind}`;
    const rivals = {
      interpreted: pipeline(wasm(MODULE)),
      serde: pipeline(serde),
      compiled: wamrc ? pipeline(wasm(compiled)) : [wamrc],
      lua: pipeline(lua),
    };
    const costs = measure(rivals, 5);
    compare(
      `Interpreted, ${kind}`,
      costs.interpreted?.cpu,
      "a `serde_json::Value` filter",
      costs.serde?.cpu,
      interpreted,
    );
    compare(`Compiled by wamrc, ${kind}`, costs.compiled?.cpu, "`filter.lua`", costs.lua?.cpu, ahead);
  }
}
