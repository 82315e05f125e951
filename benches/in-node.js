// One call of the npm package on a file: in-node.js FUNCTION FILE [warm]
// With `warm` it prints the CPU seconds of the call, after one on 20 MB has let V8 compile the module.

import { readFileSync } from "node:fs";

const [name = "", path = "", warm] = process.argv.slice(2);
const api = await import(new URL("../pkg/node.js", import.meta.url).href);
const bytes = readFileSync(path);
if (warm) api.normalizeToNdjson(bytes.subarray(0, 20e6));
const before = process.cpuUsage();
api[name](bytes);
const { user, system } = process.cpuUsage(before);
if (warm) console.log((user + system) / 1e6);
