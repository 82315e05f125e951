// Timing programs, and printing what was found.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fail, root, run, which } from "../scripts/shell.js";
import { folder } from "./data.js";

/** @typedef {{ cpu: number, wall: number, mib: number }} Cost Seconds, and peak memory where GNU time is installed. */

/** A quick command is repeated until its turn is this long, so that it is watched for as long as a slow one. */
const TURN_SECONDS = 3;

const gnuTime = process.platform === "linux" ? which("time") : which("gtime");

/**
 * Builds a crate in `peers`, and returns the path of its artifact.
 * @param {string} crate
 * @param {string} artifact
 * @param {string[]} [flags]
 */
export function buildPeer(crate, artifact, flags = []) {
  const manifest = `--manifest-path=benches/peers/${crate}/Cargo.toml`;
  run("cargo", ["build", "--quiet", "--release", "--locked", manifest, `--target-dir=${folder}`, ...flags]);
  return join(folder, artifact);
}

/**
 * The cheapest of several runs of each command. They take turns, so that a busy spell on the machine hits them alike.
 * A command whose program was not found has no cost.
 * @template {string} Name
 * @param {Record<Name, (string | undefined)[]>} commands
 * @param {number} rounds
 * @returns {Partial<Record<Name, Cost>>}
 */
export function measure(commands, rounds) {
  /** @type {Partial<Record<Name, Cost>>} */
  const best = {};
  for (let round = 0; round < rounds; round++) {
    for (const name of /** @type {Name[]} */ (Object.keys(commands))) {
      const command = commands[name].filter((word) => word !== undefined);
      if (command.length < commands[name].length) continue;
      for (let spent = 0; spent < TURN_SECONDS; ) {
        const cost = runOnce(command);
        const least = (/** @type {keyof Cost} */ key) => Math.min(cost[key], (best[name] ?? cost)[key]);
        best[name] = { cpu: least("cpu"), wall: least("wall"), mib: least("mib") };
        spent += Math.max(cost.wall, 0.1);
      }
    }
  }
  return best;
}

/**
 * @param {string[]} command Its output is thrown away.
 * @returns {Cost}
 */
function runOnce(command) {
  const timer = gnuTime ? [gnuTime, "-f", "%U %S %e %M"] : ["bash", "-c", 'TIMEFORMAT="%U %S %R"; time "$@"', "-"];
  const [program = "", ...args] = [...timer, ...command];
  const { status, stderr } = spawnSync(program, args, {
    cwd: root,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) fail(`${command.join(" ")}: ${stderr}`);
  const figures = (stderr.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  const [user = 0, system = 0, wall = 0, kib = Number.NaN] = figures;
  return { cpu: user + system, wall, mib: kib / 1024 };
}

/**
 * A row of the results. A peer that is not installed has no time.
 * @param {string} path
 * @param {number | undefined} ours
 * @param {string} peer
 * @param {number | undefined} theirs
 * @param {number} goal How many times as fast planelog aims to be.
 */
export function compare(path, ours, peer, theirs, goal) {
  const seconds = (/** @type {number | undefined} */ time) =>
    time === undefined ? "NOT FOUND" : `${time.toFixed(2)} s`;
  const ratio = ours && theirs ? `${(theirs / ours).toFixed(2)}${theirs / ours < goal ? ", missed" : ""}` : "";
  console.log(`| ${path} | ${seconds(ours)} | ${peer} | ${seconds(theirs)} | ${ratio} | ${goal} |`);
}

/** @param {string} title */
export function table(title) {
  console.log(`\n${title}\n\n| Path | Time | Beside | Its time | Times as fast | Goal |\n|---|--:|---|--:|--:|--:|`);
}
