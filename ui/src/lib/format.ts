/** "1 episode", "1,200 episodes". */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** "4.2 s", "42 s", "3 min 5 s", "2 h 10 min". */
export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const minutes = Math.round(whole / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** "$12.30", "$0.0024": in cents, or with two significant digits where that takes more. */
export function dollars(amount: number): string {
  const decimals = amount > 0 ? 1 - Math.floor(Math.log10(amount)) : 2;
  return `$${amount.toFixed(Math.min(20, Math.max(2, decimals)))}`;
}

/** The last part of a path, with either kind of slash. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}

/** "240 ms", "4.2 s". */
export const milliseconds = (ms: number) =>
  ms < 1000 ? `${Math.round(ms)} ms` : duration(ms / 1000);

/** A long token, such as an arena session's, would push the page's own path out of sight. */
export const shortAddress = (url: string) =>
  url.replace(/^http:\/\//, "").replace(/\b[\da-f]{32,}\b/g, "…");

/** "Jan 1, 2027, 9:05 PM". */
export const dateAndTime = (unixMs: number) =>
  new Date(unixMs).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
