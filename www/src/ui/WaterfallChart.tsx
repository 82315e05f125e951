import type { JSX } from "preact";
import type { LogRecord } from "../../../js/record.js";
import type { Waterfall } from "../core/types.js";
import { duration } from "./format.js";

export function WaterfallChart({ record, waterfall }: { record: LogRecord; waterfall: Waterfall }): JSX.Element {
  const total = record.duration_ms ?? 0;
  const line = (name: string, ms: number, depth: number, kind: string, spans: [number, number][], about = "") => (
    <li style={{ "--depth": Math.min(depth, 6) }} title={about}>
      <span class="clip">{name}</span>
      <span class="number">{duration(ms)}</span>
      <span class="track">
        {spans.map(([start, end]) => (
          <span
            key={start}
            class={`bar ${kind}`}
            style={{ left: `${(100 * start) / total}%`, width: `${(100 * (end - start)) / total}%` }}
          />
        ))}
      </span>
    </li>
  );
  return (
    <section class="waterfall" aria-label="Waterfall">
      <ol>
        {line(record.trace?.name ?? "Trace", total, 0, "span", [[0, total]])}
        {record.trace?.steps.slice(0, 200).map((step, at) => {
          const fields = Object.entries(step.fields ?? {}).map(([key, value]) => `${key}: ${value}`);
          const name = step.fields?.webhook ? `${step.name} ${step.fields.webhook}` : step.name;
          return line(
            name,
            step.duration_ms,
            step.depth + 1,
            step.span ? "span" : "step",
            waterfall.bars.slice(at, at + 1),
            [name, ...fields].join("\n"),
          );
        })}
        {waterfall.unaccounted_ms >= 0.5 &&
          line("Unaccounted: in no logged step", waterfall.unaccounted_ms, 1, "gap", waterfall.gaps)}
      </ol>
      {waterfall.is_estimated && (
        <p class="muted">The log does not say when each step ran, so they are laid end to end.</p>
      )}
    </section>
  );
}
