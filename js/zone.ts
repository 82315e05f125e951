// The core has no zone database, so it asks the runtime's.

const formats = new Map<string, Intl.DateTimeFormat>();

/** Seconds east of UTC in `zone` at `time`, or `undefined` if there is no such zone. */
export function zoneOffset(zone: string, time: number): number | undefined {
  let format = formats.get(zone);
  if (!format) {
    try {
      format = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    } catch {
      return undefined;
    }
    formats.set(zone, format);
  }
  const [, sign = "+", hours = "0", minutes = "0"] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
}
