// The viewer in Chromium, on a gigabyte.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { findChromium, setUpBrowser } from "../scripts/setup.js";
import { root, which } from "../scripts/shell.js";
import { log } from "./data.js";
import { compare, measure, table } from "./measure.js";

export async function benchViewer() {
  setUpBrowser();
  table("The viewer, 1 GB, CPU time of all of the browser's processes until the overview shows");
  const notes = [];
  for (const kind of /** @type {const} */ (["etcd", "klog"])) {
    const path = log(kind, 1000);
    const { cpu, note } = await explore(path);
    const { lnav } = measure({ lnav: [which("lnav"), "-n", "-q", path] }, 1);
    compare(`Indexing ${kind}`, cpu, "`lnav -n`", lnav?.cpu, 1);
    notes.push(`| ${kind} | ${note.join(" | ")} |`);
  }
  console.log(
    "\n| Log | Records | First rows | Loaded | Longest frame | Facet | Time range | Text search | Peak memory of the tab |",
  );
  console.log(`|---${"|--:".repeat(8)}|\n${notes.join("\n")}`);
}

/** @param {string} path */
async function explore(path) {
  const executablePath = findChromium();
  const browser = await chromium.launch(executablePath ? { executablePath } : {});
  const [page, session] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  const processes = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo;
  const cpuTime = async () => (await processes()).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  page.setDefaultTimeout(600_000);
  await page.goto(pathToFileURL(join(root, "dist/planelog.html")).href);
  // Nobody drops a file sooner.
  await page.waitForTimeout(1000);
  await page.evaluate(() => {
    new PerformanceObserver((list) => {
      const { dataset } = document.body;
      dataset.longest = String(
        Math.max(Number(dataset.longest ?? 0), ...list.getEntries().map((entry) => entry.duration)),
      );
    }).observe({ type: "longtask" });
  });

  const [start, cpuBefore] = [Date.now(), await cpuTime()];
  const since = () => `${((Date.now() - start) / 1000).toFixed(1)} s`;
  await page.locator("input[type=file]").first().setInputFiles(path);
  await page.waitForFunction(() => document.querySelector("[role=gridcell].message")?.textContent);
  const firstRows = since();
  await page.waitForFunction(() => document.querySelector(".verdict"), undefined, { polling: 100 });
  const [loaded, cpu, records] = [since(), (await cpuTime()) - cpuBefore, await page.getByRole("status").innerText()];
  const longest = await page.evaluate(() => document.body.dataset.longest);

  /** From a change of the route to its count on the screen. @param {string} fragment */
  const filter = (fragment) =>
    page.evaluate(async (fragment) => {
      const status = () => document.querySelector("[role=status]")?.textContent ?? "";
      const count = () => (status().includes("records") ? Number.parseInt(status().replaceAll(",", ""), 10) : before);
      const [begun, before] = [performance.now(), Number.parseInt(status().replaceAll(",", ""), 10)];
      location.hash = fragment;
      while (count() === before) await new Promise(requestAnimationFrame);
      return `${Math.round(performance.now() - begun)} ms`;
    }, fragment);
  const filters = [];
  for (const fragment of [
    "q=level%3Dinfo",
    "view=records&from=2026-01-05T00:00:00Z&to=2026-01-20T00:00:00Z",
    "q=leases",
  ])
    filters.push(await filter(fragment));

  const statuses = (await processes()).filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/status`);
  const peak = Math.max(
    ...statuses.filter(existsSync).map((status) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1])),
  );
  await browser.close();
  const memory = peak > 0 ? `${Math.round((peak * 1024) / 1e6)} MB` : "unknown";
  return {
    cpu,
    note: [records.split(" ")[0], firstRows, loaded, longest ? `${longest} ms` : "under 50 ms", ...filters, memory],
  };
}
