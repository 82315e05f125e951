// npm run bench [command] [node] [growth] [filter] [viewer]: prints the tables of docs/performance.md.

import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { ask, command, fail, root, run, which } from "../scripts/shell.js";
import { log } from "./data.js";
import { benchFilter } from "./filter.js";
import { buildPeer, compare, measure, table } from "./measure.js";

const KINDS = /** @type {const} */ (["etcd", "klog"]);

function benchCommand() {
  table("The command, 100 MB, CPU time");
  const runner = buildPeer("vrl", "release/examples/vrl-runner", ["--examples"]);
  for (const kind of KINDS) {
    const [path, isJson] = [log(kind, 100), kind === "etcd"];
    const flags = isJson ? "-c" : "-cR";
    const rivals = {
      one: [command, "--threads=1", path],
      two: [command, "--threads=2", path],
      jq: [which("jq"), flags, ".", path],
      vrl: [runner, "benches/peers/normalize.vrl", path],
    };
    const { one, two, jq, vrl } = measure(rivals, 7);
    compare(`One thread, ${kind}`, one?.cpu, `\`jq ${flags} .\``, jq?.cpu, isJson ? 10 : 6);
    compare(`One thread, ${kind}`, one?.cpu, "VRL", vrl?.cpu, isJson ? 10 : 20);
    compare(`Two threads, ${kind}, wall time`, two?.wall, "one thread", one?.wall, 1.7);
  }
}

function benchNode() {
  table("The npm package, 100 MB of etcd, CPU time");
  const path = log("etcd", 100);
  const [node, peer] = [process.execPath, "benches/peers/node-parse.cjs"];
  for (const [name, goal] of Object.entries({ normalizeToNdjson: 1, normalize: 0.33 })) {
    const call = ["benches/in-node.js", name, path];
    const { whole, parseOnly } = measure({ whole: [node, ...call], parseOnly: [node, peer, path] }, 7);
    const warm = Math.min(...[1, 2, 3].map(() => Number(ask(node, [...call, "warm"]))));
    compare(`\`${name}\`, whole process`, whole?.cpu, "`node-parse.cjs`", parseOnly?.cpu, goal);
    compare(`\`${name}\`, the call once compiled`, warm, "the same", parseOnly?.cpu, goal);
  }
}

function benchGrowth() {
  console.log("\nGrowth: CPU time and peak memory\n\n| Path | 100 MB | 1 GB |\n|---|--:|--:|");
  for (const kind of KINDS) {
    for (const mode of ["--threads=1", "--threads=2", "report"]) {
      const costs = measure({ small: [command, mode, log(kind, 100)], large: [command, mode, log(kind, 1000)] }, 3);
      const cells = Object.values(costs).map(({ cpu, mib }) => `${cpu.toFixed(2)} s, ${mib.toFixed(0)} MiB`);
      console.log(`| \`${mode}\`, ${kind} | ${cells.join(" | ")} |`);
    }
  }
}

/** @type {Record<string, () => unknown>} */
const PARTS = {
  command: benchCommand,
  node: benchNode,
  growth: benchGrowth,
  filter: benchFilter,
  // Playwright can be imported only once the build has installed it.
  viewer: async () => (await import("./viewer.js")).benchViewer(),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const parts = wanted.map(
  (name) => PARTS[name] ?? fail(`there is no benchmark "${name}", only ${Object.keys(PARTS).join(", ")}`),
);
run(process.execPath, ["scripts/build.js"]);

console.log(`\n${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const peer of ["rustc", "jq", "lnav", "fluent-bit", "wamrc", "chromium"]) {
  console.log(`${peer}: ${ask(peer, [peer === "lnav" ? "-V" : "--version"])?.split("\n")[0] ?? "NOT FOUND"}`);
}
for (const part of parts) await part();

const { modules, page } = JSON.parse(readFileSync(join(root, "pkg.json"), "utf8"));
console.log("\n| Artifact | Size | Budget |\n|---|--:|--:|");
for (const { output, maxBytes } of [...modules, page]) {
  console.log(`| \`${output}\` | ${Math.round(statSync(join(root, output)).size / 1000)} kB | ${maxBytes / 1000} kB |`);
}
