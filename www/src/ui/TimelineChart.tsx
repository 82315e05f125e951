import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Timeline } from "../core/types.js";
import { report } from "../state/report.js";
import { go, range } from "../state/route.js";
import { openId, reveal, selection } from "../state/selection.js";
import { clock, isDark } from "../state/settings.js";
import { drawCharts } from "./charts.js";
import { duration, time } from "./format.js";

export function TimelineChart(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const hovered = useSignal<Timeline["points"][number] | undefined>(undefined);

  useSignalEffect(() => {
    const timeline = selection.value?.timeline;
    // A canvas has its colours painted in, so a change of theme redraws it.
    void isDark();
    if (!host.current || !timeline || timeline.start <= 0) return undefined;
    return drawCharts(host.current, {
      timeline,
      stalls: (report.value?.stalls ?? []).map((stall) => [Date.parse(stall.start), Date.parse(stall.end)]),
      selected: openId.value,
      isUtc: clock.value === "utc",
      onZoom: (start, end) => go(range(start, end)),
      onReset: () => go({ from: "", to: "" }),
      onPick: (id) => void reveal(id),
      onHover(point) {
        hovered.value = point;
      },
    });
  });

  const timeline = selection.value?.timeline;
  const point = hovered.value;
  const hint = timeline && timeline.start <= 0 ? "These records have no times" : "Drag to zoom, double-click to reset";
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="legend">
        <span class="dot slow">slow request</span>
        <span class="dot stall">stall</span>
        <span class="dot error">error</span>
        <span class="dot warn">warn</span>
        <span class="dot info">other</span>
        <span class="spacer" />
        <span class="clip">{point ? `${duration(point[1])} at ${time(point[0]).slice(11)}, click to open` : hint}</span>
      </div>
      <div
        ref={host}
        class="charts"
        role="img"
        aria-label="The latency of slow requests, and records by level, over time"
      />
    </section>
  );
}
