export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

export function capitalize<Word extends string>(word: Word): Capitalize<Word> {
  return (word.charAt(0).toUpperCase() + word.slice(1)) as Capitalize<Word>;
}

export function ago(time: string | number): string {
  const elapsed = Math.max(0, Date.now() - new Date(time).getTime());
  if (elapsed < MINUTE_MS) return `${Math.floor(elapsed / 1000)} s ago`;
  if (elapsed < HOUR_MS) return `${Math.floor(elapsed / MINUTE_MS)} min ago`;
  if (elapsed < 2 * DAY_MS) return `${Math.floor(elapsed / HOUR_MS)} h ago`;
  return `${Math.floor(elapsed / DAY_MS)} days ago`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function now(): string {
  return new Date().toISOString();
}

/** `toLocaleString` would load locale data, which takes longer than most commands. */
export function withCommas(amount: number): string {
  return String(Math.round(amount)).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function inThousands(amount: number): string {
  return amount < 1000 ? String(amount) : `${Math.round(amount / 1000)}k`;
}

export function formatSize(bytes: number): string {
  const megabytes = bytes / 1024 ** 2;
  return megabytes < 1 ? `${Math.ceil(bytes / 1024)} KB` : `${Number(megabytes.toFixed(1))} MB`;
}
