import type { JSX } from "preact";
import type { LogRecord } from "../../../js/record.js";
import type { Detail } from "../core/types.js";
import { reveal, toggleFilter } from "../state/selection.js";
import { duration, time } from "./format.js";
import { closeDetail } from "./keyboard.js";
import { Highlighted, IconButton, LevelTag } from "./parts.js";
import { WaterfallChart } from "./WaterfallChart.js";

/** Longer values are shown cut, and cannot be clicked. */
const LONGEST_VALUE = 600;
const LONGEST_RAW = 200_000;

export function DetailPane({ detail: { row, record, raw, waterfall, related } }: { detail: Detail }): JSX.Element {
  const rawLength = raw.reduce((sum, part) => sum + part.length, 0);
  return (
    <aside class="detail" aria-label="Record details">
      <div class="title-row">
        <LevelTag level={row.level} />
        <span class="muted clip">{row.time && time(row.time)}</span>
        <span class="spacer" />
        <button type="button" onClick={() => reveal(row.id, true)}>
          Show in context
        </button>
        <IconButton icon="close" label="Close the details" onClick={closeDetail} />
      </div>
      <h2 class="headline">
        {(record.trace ? row.request.join("") || record.trace.name : "") || record.message.slice(0, 300) || "Record"}
      </h2>

      {waterfall && <WaterfallChart record={record} waterfall={waterfall} />}

      {related.length > 0 && (
        <section aria-label="The same request">
          <h3>The same request</h3>
          {related.map((other) => (
            <button type="button" class="related" key={other.id} onClick={() => reveal(other.id)}>
              <span class="muted">{other.component}</span>
              <span class="clip">{other.message.join("")}</span>
              <span class="number">{duration(other.duration_ms ?? 0)}</span>
            </button>
          ))}
        </section>
      )}

      <section aria-label="Keys">
        <h3>Keys</h3>
        <dl class="keys">
          {flatten(record).map(([path, value]) => (
            <div key={path}>
              <dt>{path}</dt>
              <dd>
                {value.length > LONGEST_VALUE ? (
                  `${value.slice(0, LONGEST_VALUE)}…`
                ) : (
                  <>
                    <button
                      type="button"
                      class="value"
                      title="Filter on this value"
                      onClick={() => toggleFilter(path, value, false)}
                    >
                      {value || '""'}
                    </button>
                    <IconButton
                      icon="minus"
                      label={`Exclude this ${path}`}
                      onClick={() => toggleFilter(path, value, true)}
                    />
                  </>
                )}
              </dd>
            </div>
          ))}
        </dl>
      </section>

      <section aria-label="Original lines">
        <h3>Original lines</h3>
        <pre>
          {rawLength > LONGEST_RAW ? (
            `${raw.join("").slice(0, LONGEST_RAW)}\n… (cut here; an export has all of the record)`
          ) : (
            <Highlighted text={raw} />
          )}
        </pre>
      </section>
    </aside>
  );
}

/** Each key as a query names it, with its value as text. The waterfall and the original lines show the rest. */
function flatten({ planelog: _, raw: __, notes, trace, ...rest }: LogRecord): [string, string][] {
  const walk = (path: string, value: unknown): [string, string][] => {
    if (typeof value !== "object" || value === null || Array.isArray(value) || Object.keys(value).length === 0) {
      return value === undefined ? [] : [[path, typeof value === "string" ? value : JSON.stringify(value)]];
    }
    const name = (key: string) => (/^[\w@-]+$/.test(key) ? key : JSON.stringify(key));
    return Object.entries(value).flatMap(([key, inner]) => walk(path ? `${path}.${name(key)}` : key, inner));
  };
  return walk("", {
    ...rest,
    trace: trace && { ...trace, steps: undefined },
    notes: notes?.length === 1 ? notes[0] : notes,
  }).slice(0, 500);
}
