import * as v from 'valibot';
import { ADAPTERS } from '#adapters/index';
import { parseFields } from '#adapters/payload';
import { Timestamp } from '#base/store/fields';
import { LAYOUT, seenFile } from '#base/store/layout';
import { STORE_NAME, type Store } from '#base/store/store';
import { clip } from '#base/text/clip';
import { ago, count, DAY_MS } from '#base/text/format';
import { oneLine } from '#base/text/quote';
import { type Check, ok, problem, warning } from './check.ts';

/** pino's number for `error`. */
const ERROR_LEVEL = 50;
const TAIL_BYTES = 1024 * 1024;
const MAX_SHOWN = 3;
const ErrorLineSchema = v.object({
  level: v.pipe(v.number(), v.minValue(ERROR_LEVEL)),
  time: Timestamp,
  msg: v.string(),
  hook: v.optional(v.string()),
});
type LoggedError = v.InferOutput<typeof ErrorLineSchema>;

/** Oldest first. */
export function loggedErrors(store: Store): LoggedError[] {
  return [LAYOUT.previousLog, LAYOUT.log]
    .flatMap((name) => store.read(name, { from: -TAIL_BYTES })?.toString().split('\n') ?? [])
    .map(parseFields)
    .filter((line) => v.is(ErrorLineSchema, line));
}

/** An error is a problem until the hook that had it runs again without one. */
export function logChecks(store: Store): Check[] {
  const recent = loggedErrors(store).filter(({ time }) => Date.now() - Date.parse(time) < DAY_MS);
  if (recent.length === 0) return [ok('errors', 'No errors were logged in the last 24 hours.')];
  const unresolved = recent.filter((error) => hasRunSince(store, error) === false);
  const heading = `${count(recent.length, 'error')} in the last 24 hours`;
  const remedy = `Read ${STORE_NAME}/${LAYOUT.log}, and set HARN_LOG=debug for the host to learn more.`;
  if (unresolved.length > 0) {
    const clearing = 'This clears once that hook runs without an error, or when you delete the log.';
    return [problem('errors', `${heading}.${latestOf(unresolved)}`, `${remedy} ${clearing}`)];
  }
  const since = recent.every((error) => hasRunSince(store, error))
    ? '; those hooks have run without one since'
    : '';
  return [warning('errors', `${heading}${since}.${latestOf(recent)}`, remedy)];
}

/**
 * A run marks its event as seen before it logs, so a later mark is a later run.
 * Undefined for what leaves no mark, such as the status line.
 */
function hasRunSince(store: Store, { hook, time }: LoggedError): boolean | undefined {
  const marks = ADAPTERS.flatMap(({ id, events }) =>
    events.filter((event) => event.hook === hook).map(({ name }) => store.stat(seenFile(id, name))),
  );
  if (marks.length === 0) return undefined;
  return marks.some((mark) => mark && Math.floor(mark.mtimeMs) > Date.parse(time));
}

function latestOf(errors: LoggedError[]): string {
  const distinct = new Map(errors.map((error) => [`${error.hook} ${error.msg}`, error]));
  return [...distinct.values()]
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time))
    .slice(0, MAX_SHOWN)
    .map(({ hook = 'harn', time, msg }) => `\n${ago(time)}, ${oneLine(hook)}: ${clip(oneLine(msg), 200)}`)
    .join('');
}
