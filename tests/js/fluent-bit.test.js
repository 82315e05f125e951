// The shipped pipelines in a real Fluent Bit. Only their paths are changed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import YAML from "yaml";
import { root, which } from "../../scripts/shell.js";
import { LOGS, parseLines, planelog, read, scratch } from "./support.js";

const fluentBit = which("fluent-bit");
const journalWriter = ["/lib/systemd/systemd-journal-remote"].find(existsSync);
const skip = !fluentBit && "SKIPPED: fluent-bit is not on PATH, so the shipped pipelines were NOT run";
const skipJournal =
  skip || (!journalWriter && "SKIPPED: without systemd-journal-remote the journal pipeline was NOT run");
if (skipJournal) console.error(`\n*** ${skipJournal} ***\n`);

const TEXT = LOGS.slice(0, 3).map(read).join("");
const LAST = "I1225 09:15:09.000000       1 a.go:1] the end\n";
const CAPTURED = "2026-12-25T09:17:07.1Z";

/** Runs a pipeline until the record of `LAST` has come out. */
async function ship(name, folder, edit = () => {}) {
  const text = String(read(`shippers/fluent-bit/${name}`)).replaceAll("/etc/planelog", join(root, "dist"));
  const config = YAML.parse(text.replace(/\/var\/(log|lib\/planelog)/g, folder));
  edit(config.pipeline.filters);
  writeFileSync(join(folder, "config.yaml"), YAML.stringify(config, { lineWidth: 0 }));
  const child = spawn(fluentBit, ["--quiet", "--config", join(folder, "config.yaml")], {
    stdio: ["ignore", "pipe", "inherit"],
    timeout: 60_000,
  });
  const records = [];
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("{")) records.push(JSON.parse(line));
    if (records.at(-1)?.message === "the end") break;
  }
  // It stores its position when it stops.
  child.kill();
  await once(child, "exit");
  return records;
}

function assertSame(shipped, text) {
  const essence = ({ message, format, level, kind, duration_ms, request, object, trace, fields }) =>
    // Fluent Bit drops the blank lines of a stack.
    JSON.parse(
      JSON.stringify({ message, format, level, kind, duration_ms, request, object, trace, fields }).replaceAll(
        "\\n\\n",
        "\\n",
      ),
    );
  assert.deepEqual(shipped.map(essence), parseLines(planelog([], text)).map(essence));
  for (const { date, timestamp = date } of shipped) assert.equal(date.slice(0, 26), timestamp.slice(0, 26));
}

function containerLog(folder) {
  mkdirSync(join(folder, "containers"), { recursive: true });
  return join(folder, "containers", `kube-apiserver-cp-1_kube-system_kube-apiserver-${"0a".repeat(32)}.log`);
}

const asCri = (text) => text.replace(/^(?=.*\n)/gm, `${CAPTURED} stderr F `);
/** An error's second line in a trace has no shape by which a pattern could join it. */
const JOINABLE = TEXT.replace("two:2\nand", "two:2 and");

test("node files come out typed, at their own times, and a restart goes on where it stopped", { skip }, async () => {
  const folder = scratch();
  writeFileSync(containerLog(folder), asCri(JOINABLE + LAST));
  const records = await ship("node-files.yaml", folder);
  assertSame(records, JOINABLE + LAST);
  assert.deepEqual([records[0].component, records[0].source.pod], ["kube-apiserver", "kube-apiserver-cp-1"]);
  appendFileSync(containerLog(folder), asCri(LAST));
  assert.equal((await ship("node-files.yaml", folder)).length, 1);
});

for (const [place, merge_log, keep_log] of [
  [1, "off", "on"],
  [1, "on", "on"],
  [1, "on", "off"],
  [3, "on", "off"],
]) {
  test(`it works with the kubernetes filter at place ${place}, merge_log ${merge_log}, keep_log ${keep_log}`, {
    skip,
  }, async () => {
    const [folder, text] = [scratch(), LOGS.slice(0, 2).map(read).join("") + LAST];
    writeFileSync(containerLog(folder), asCri(text));
    const kube_tag_prefix = `kube${folder.replaceAll("/", ".")}.containers.`;
    const filter = {
      name: "kubernetes",
      match: "kube.*",
      use_tag_for_meta: "on",
      kube_url: "http://127.0.0.1:9",
      kube_tag_prefix,
      merge_log,
      keep_log,
    };
    const records = await ship("node-files.yaml", folder, (filters) => filters.splice(place, 0, filter));
    assertSame(records, text);
    assert.ok(records.every((record) => record.kubernetes.container_name === "kube-apiserver"));
  });
}

test("the journal comes out typed, and a restart goes on where it stopped", { skip: skipJournal }, async () => {
  const folder = scratch();
  mkdirSync(join(folder, "journal"));
  let micros = Date.parse(CAPTURED) * 1000;
  const append = (text) => {
    const entry = (line) =>
      `__REALTIME_TIMESTAMP=${++micros}\n__MONOTONIC_TIMESTAMP=${micros % 1e9}\n_BOOT_ID=${"0a".repeat(16)}\n_HOSTNAME=cp-1\n_SYSTEMD_UNIT=k3s.service\nMESSAGE=${line}\n\n`;
    const input = text.split("\n").filter(Boolean).map(entry).join("");
    execFileSync(journalWriter, ["--output", join(folder, "journal", "system.journal"), "-"], { input, stdio: "pipe" });
  };
  append(JOINABLE + LAST);
  const records = await ship("journal.yaml", folder);
  assertSame(records, JOINABLE + LAST);
  assert.deepEqual([records[0].component, records[0].source.host], ["k3s", "cp-1"]);
  append(LAST);
  assert.equal((await ship("journal.yaml", folder)).length, 1);
});
