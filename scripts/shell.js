// Running programs from the repository's root, with the cached tools on the path.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const command = join(target, "release", "planelog");

/** Tools that take minutes to compile live outside the checkout, so that every clone shares them. */
export const toolCache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "planelog", "tools");

const searchPath = [join(toolCache, "bin"), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);

/**
 * Runs a program in the foreground, and ends this process if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  console.error(`$ ${program} ${args.join(" ")}`);
  // Output goes to stderr, since `npm pack --json` reads the standard output of its scripts.
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, PATH: searchPath, ...env },
    stdio: ["ignore", process.env.npm_lifecycle_event === "prepare" ? 2 : 1, 2],
  });
  if (status !== 0) fail(error ? `cannot run ${program}: ${error.message}` : `${program} failed`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, PATH: searchPath },
    encoding: "utf8",
  });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * The full path of the first of these programs that is installed.
 * @param {string[]} programs
 */
export function which(...programs) {
  return programs
    .flatMap((program) => searchPath.split(delimiter).map((folder) => join(folder, program)))
    .find(existsSync);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
