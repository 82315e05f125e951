// Timing programs, and printing what was found.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fail, root, run, which } from "../scripts/shell.js";
import { folder } from "./data.js";

/** @typedef {{ cpu: number, wall: number, mib: number }} Cost Seconds, and peak memory where GNU time is installed. */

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
 * The cheapest of several runs, with the output thrown away.
 * @param {string[]} command
 * @returns {Cost}
 */
export function measure(command, runs = 3) {
  const timer = gnuTime ? [gnuTime, "-f", "%U %S %e %M"] : ["bash", "-c", 'TIMEFORMAT="%U %S %R"; time "$@"', "-"];
  const costs = Array.from({ length: runs }, () => {
    const [program = "", ...args] = [...timer, ...command];
    const { status, stderr } = spawnSync(program, args, {
      cwd: root,
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status !== 0) fail(`${command.join(" ")}: ${stderr}`);
    const [user = 0, system = 0, wall = 0, kib = Number.NaN] = (stderr.trim().split("\n").at(-1) ?? "")
      .split(" ")
      .map(Number);
    return { cpu: user + system, wall, mib: kib / 1024 };
  });
  /** @param {keyof Cost} key */
  const least = (key) => Math.min(...costs.map((cost) => cost[key]));
  return { cpu: least("cpu"), wall: least("wall"), mib: least("mib") };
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
