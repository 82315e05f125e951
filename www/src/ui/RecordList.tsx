// A list of any length. Browsers cap an element's height, so the position is a row number and the scrollbar follows it.

import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Row } from "../core/types.js";
import { go, type Route, route } from "../state/route.js";
import { cursor, listVersion, openId, searching, selection } from "../state/selection.js";
import { clock } from "../state/settings.js";
import { duration, time } from "./format.js";
import { Highlighted, LevelTag } from "./parts.js";
import { useRows } from "./useRows.js";

const ROW = 26;
const TALLEST = 4_000_000;

export function RecordList(): JSX.Element {
  const grid = useRef<HTMLDivElement>(null);
  /** The row at the top edge, with its fraction. */
  const top = useSignal(0);
  /** The rows that fit below the header. */
  const fit = useSignal(20);
  const total = useComputed(() => selection.value?.matched ?? 0);
  const lastTop = useComputed(() => Math.max(0, total.value - fit.value));
  const first = useComputed(() => Math.floor(Math.min(top.value, lastTop.value)));
  const count = useComputed(() => Math.ceil(fit.value) + 1);
  const loaded = useRows(first, count);
  const slack = () => Math.min(lastTop.peek() * ROW, TALLEST);

  const scrollTo = (row: number) => {
    top.value = Math.min(Math.max(row, 0), lastTop.peek());
  };
  // After each render, since the scrollbar's range may just have changed.
  useEffect(() => {
    const wanted = lastTop.value && (Math.min(top.value, lastTop.value) / lastTop.value) * slack();
    if (grid.current && Math.abs(grid.current.scrollTop - wanted) >= 1) grid.current.scrollTop = wanted;
  });
  const onScroll = () => {
    const [scrolled, range] = [grid.current?.scrollTop ?? 0, slack()];
    const expected = (top.peek() / lastTop.peek()) * range;
    if (range > 0 && Math.abs(scrolled - expected) >= 1) scrollTo((scrolled / range) * lastTop.peek());
  };
  const onWheel = (event: WheelEvent) => {
    // Where a pixel of scrollbar stands for many rows, the wheel must still move by rows.
    if (slack() < TALLEST || event.ctrlKey) return;
    event.preventDefault();
    scrollTo(top.peek() + (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / ROW : event.deltaY));
  };

  useEffect(() => {
    const observer = new ResizeObserver(() => {
      fit.value = Math.max(1, (grid.current?.clientHeight ?? 0) / ROW - 1);
    });
    if (grid.current) observer.observe(grid.current);
    return () => observer.disconnect();
  }, [fit]);
  useSignalEffect(() => {
    void listVersion.value;
    if (!cursor.peek()) top.value = 0;
  });
  useSignalEffect(() => {
    const { position, centre } = cursor.value ?? {};
    if (position === undefined) return;
    const [from, rows] = [top.peek(), fit.value];
    if (position >= from && position + 1 <= from + rows) return;
    scrollTo(centre ? Math.round(position - rows / 3) : position < from ? position : position + 1 - rows);
  });
  // The keyboard moves by position, and the record opens once its row is known.
  const opened = useRef(cursor.peek());
  useSignalEffect(() => {
    const [at, { start, rows, of }] = [cursor.value, loaded.value];
    const row =
      at && !at.centre && at !== opened.current && of === selection.peek() ? rows[at.position - start] : undefined;
    if (!row) return;
    opened.current = at;
    openId.value = row.id;
  });

  const positions = Array.from(
    { length: Math.min(count.value, total.value - first.value) },
    (_, at) => first.value + at,
  );
  const current = cursor.value?.position;
  const open = (position: number) => {
    go({ view: "records" });
    cursor.value = { position };
  };
  return (
    <div
      ref={grid}
      class={`grid ${searching.value === undefined ? "" : "stale"}`}
      role="grid"
      aria-label="Records"
      aria-rowcount={total.value + 1}
      aria-activedescendant={current !== undefined && positions.includes(current) ? `row-${current}` : undefined}
      tabIndex={0}
      onScroll={onScroll}
      onWheel={onWheel}
      onKeyDown={(event) =>
        event.key === "Enter" && event.target === grid.current && total.value > 0 && open(current ?? 0)
      }
    >
      <div
        class="viewport"
        role="rowgroup"
        style={{ "--offset": `${(first.value - Math.min(top.value, lastTop.value)) * ROW}px` }}
      >
        <Headings />
        {positions.map((position) => (
          <RecordRow
            key={position}
            position={position}
            row={loaded.value.rows[position - loaded.value.start]}
            isCurrent={position === current}
            onOpen={open}
          />
        ))}
        {selection.value && total.value === 0 && (
          <div role="row" class="nothing">
            <div role="gridcell">No record matches.</div>
          </div>
        )}
      </div>
      <div style={{ height: `${slack()}px` }} />
    </div>
  );
}

function Headings(): JSX.Element {
  const { sort } = route.value;
  const sortable = (name: string, title: string, usual: Route["sort"], reverse: Route["sort"]) => {
    const direction = !sort.endsWith(name) ? undefined : sort.startsWith("-") ? "descending" : "ascending";
    return (
      <div role="columnheader" class={name} aria-sort={direction}>
        <button type="button" onClick={() => go({ sort: sort === usual ? reverse : usual, view: "records" })}>
          {title}
        </button>
      </div>
    );
  };
  return (
    <div role="row" class="headings" aria-rowindex={1}>
      {sortable("time", `Time (${clock.value === "utc" ? "UTC" : "local"})`, "time", "-time")}
      <div role="columnheader">Level</div>
      <div role="columnheader" class="component">
        Component
      </div>
      {sortable("duration", "Duration", "-duration", "duration")}
      <div role="columnheader" class="request">
        Request
      </div>
      <div role="columnheader">Message</div>
    </div>
  );
}

function RecordRow(props: {
  position: number;
  row: Row | undefined;
  isCurrent: boolean;
  onOpen(position: number): void;
}): JSX.Element {
  const { position, row } = props;
  const when = row?.time ? time(row.time) : "";
  const request = row?.request.join("");
  const took = row?.duration_ms ?? undefined;
  return (
    <div
      role="row"
      id={`row-${position}`}
      aria-rowindex={position + 2}
      aria-selected={props.isCurrent}
      onClick={() => props.onOpen(position)}
    >
      <div role="gridcell" class="time" title={when}>
        <span class="date">{when.slice(5, 11)}</span>
        {when.slice(11)}
      </div>
      <div role="gridcell">
        <LevelTag level={row?.level} />
      </div>
      <div role="gridcell" class="component">
        {row?.component}
      </div>
      <div role="gridcell" class={`duration ${took !== undefined && took >= 500 ? "long" : ""}`}>
        {took !== undefined && duration(took)}
      </div>
      {request && (
        <div role="gridcell" class="request" title={request}>
          <Highlighted text={row?.request ?? []} />
        </div>
      )}
      <div role="gridcell" class="message" aria-colspan={request ? undefined : 2}>
        <Highlighted text={row?.message ?? []} />
        <span class="muted">
          <Highlighted text={row?.fields ?? []} />
        </span>
      </div>
    </div>
  );
}
