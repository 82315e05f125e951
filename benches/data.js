// Large logs made from the samples. Each copy has its own times, ids and durations, so no cache can learn its lines.

import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";
import { root, target } from "../scripts/shell.js";

export const folder = join(target, "bench");

const SEEDS = { etcd: "samples/etcd.log", klog: "samples/kube-apiserver.log" };
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/**
 * The path of a log of this size, made on first use.
 * @param {keyof typeof SEEDS} kind
 * @param {number} megabytes
 */
export function log(kind, megabytes) {
  const path = join(folder, `${kind}-${megabytes}.log`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const sample = readFileSync(join(root, SEEDS[kind]), "utf8");
  // gRPC writes a few lines of text among etcd's JSON, at which jq would stop.
  const seed = kind === "etcd" ? sample.replace(/^[^{].*\n/gm, "") : sample;
  const file = openSync(`${path}.part`, "w");
  for (let copy = 0, size = 0; size < megabytes * 1e6; copy++) size += writeSync(file, vary(seed, copy));
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

/**
 * The samples run from 08:51 to 08:54, and each copy gets the next four minutes of 2026.
 * @param {string} seed
 * @param {number} copy
 */
function vary(seed, copy) {
  const times = [0, 1, 2, 3].map((minute) => new Date(Date.UTC(2026, 0, 1, 0, 4 * copy + minute)).toISOString());
  const moved = seed.replace(/(2026-12-25T|1225 |25-Dec-2026 |)08:5([1-4]):/g, (_, date, minute) => {
    const time = times[minute - 1] ?? "";
    const [month, day] = [time.slice(5, 7), time.slice(8, 10)];
    /** @type {Record<string, string>} */
    const dates = {
      "2026-12-25T": time.slice(0, 11),
      "1225 ": `${month}${day} `,
      "25-Dec-2026 ": `${day}-${MONTHS[Number(month) - 1]}-2026 `,
    };
    return (dates[date] ?? "") + time.slice(11, 17);
  });
  return moved.replace(
    /\d{6,}/g,
    (digits) => digits.slice(0, -3) + String(1000 + ((Number(digits.slice(-3)) + copy) % 1000)).slice(1),
  );
}
