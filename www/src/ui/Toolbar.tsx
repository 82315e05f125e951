import type { JSX } from "preact";
import { go, route } from "../state/route.js";
import { exportRecords, queryError, searching, selection } from "../state/selection.js";
import { count, period, plural, time } from "./format.js";
import { IconButton } from "./parts.js";

const TABS = { overview: "Overview", records: "Records", compare: "Compare" } as const;

export function Toolbar(): JSX.Element {
  const { view, q, from, to } = route.value;
  const { matched = 0, total = 0 } = selection.value ?? {};
  const tally = `${matched < total || (q.trim() && !queryError.value) || from || to ? `${count(matched)} of ` : ""}${plural(total, "record")}`;
  const bounds = from && to ? period(from, to) : from ? `from ${time(from)}` : to && `until ${time(to)}`;
  return (
    <div class="toolbar">
      <nav aria-label="Views">
        {(Object.keys(TABS) as (keyof typeof TABS)[]).map((tab) => (
          <button
            type="button"
            key={tab}
            aria-current={tab === view ? "page" : undefined}
            onClick={() => go({ view: tab })}
          >
            {TABS[tab]}
          </button>
        ))}
      </nav>
      <span role="status" class="muted">
        {searching.value === undefined
          ? selection.value && tally
          : `Searching, ${Math.floor(searching.value * 10) * 10}%`}
      </span>
      {bounds && (
        <span class="chip">
          {bounds}
          <IconButton icon="close" label="Clear the time range" onClick={() => go({ from: "", to: "" })} />
        </span>
      )}
      <span class="exports">
        <span class="muted">Export</span>
        <button type="button" aria-label="Export NDJSON" onClick={() => exportRecords("ndjson")}>
          NDJSON
        </button>
        <button type="button" aria-label="Export CSV" onClick={() => exportRecords("csv")}>
          CSV
        </button>
      </span>
    </div>
  );
}
