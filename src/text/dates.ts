const MONTHS = "January February March April May June July August September October November December".split(" ");

/** YYYY-MM-DD in UTC, so that every device writes the same day. Null for a time that is missing or unreadable. */
export function dayOf(time: string | null): string | null {
  const written = /^(\d{4}-\d\d-\d\d)(?:[T ][\d:.]*Z?)?$/.exec(time ?? "")?.[1];
  const date = new Date(written ?? time ?? NaN);
  return Number.isNaN(date.getTime()) ? null : date.toISOString().slice(0, 10);
}

/** "14 March 2026" */
export function longDay(day: string): string {
  const [year, month = 1, date] = day.split("-").map(Number);
  return `${date} ${MONTHS[month - 1]} ${year}`;
}

/** A time that sorts as text and is legal in a file name on every system. */
export function fileTime(time: string): string {
  return time.replaceAll(":", "-");
}
