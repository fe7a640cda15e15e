import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { Count } from '#base/store/fields';
import { LAYOUT } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import { HOUR_MS } from '#base/text/format';
import { capBytes, chooseFromAll, isExpired, overCap } from './choose.ts';
import { type Item, isPrunable, KINDS, namesIn, totalBytes, type Weighed } from './items.ts';
import { hasUntrimmedIndex, removeItems, sparingTracked, trimStreamIndexes } from './remove.ts';
import { surveyStore } from './survey.ts';

/** Bytes of one kind from one hour. */
const Buckets = v.array(v.object({ kind: v.picklist(KINDS), time: v.number(), bytes: v.number() }));
const SweepSchema = v.object({
  position: v.string(),
  /** The event log's size at the last run. It gains a line with every checkpoint. */
  events_bytes: v.optional(Count),
  cap_bytes: Count,
  /** What this lap has passed and left. */
  tally: Buckets,
  /** What the lap before found to stand over the cap, and this one has yet to remove. */
  quota: Buckets,
  /** The store is over its cap, or much of the last stretch had to go. */
  behind: v.optional(v.boolean()),
  /** The excess is over twice the cap, or will be if the rest of the lap is like its start. */
  far_behind: v.optional(v.boolean()),
});
type Sweep = v.InferOutput<typeof SweepSchema>;

const STEPS = { usual: 6, behind: 60, perNewCheckpoint: 5, most: 400, farBehind: 1000 };
/** About what a checkpoint adds to the event log. */
const EVENT_BYTES = 220;
/** Left for asking Git and removing. */
const RESERVE_MS = 600;

/**
 * Prunes the next stretch of the store, for a hook, and says what it did. No run sees all of a large store, so one
 * lap measures it and the next removes what stood over the cap.
 */
export async function pruneALittle(project: Project): Promise<string> {
  const { store, settings } = project;
  if (project.settingsProblem) return 'not pruning: the settings are broken';
  const saved = readRecord(store, LAYOUT.pruning, SweepSchema);
  if (saved.problem === 'newer') return 'not pruning: a newer harn prunes this store';
  const cap_bytes = capBytes(settings.retention);
  const events_bytes = store.stat(LAYOUT.events)?.size ?? 0;
  const sweep: Sweep =
    saved.record?.cap_bytes === cap_bytes
      ? saved.record
      : { position: '', cap_bytes, tally: [], quota: [], behind: saved.record !== undefined };
  const survey = surveyStore(project, {
    after: sweep.position,
    maxSteps: stepsFor(sweep, events_bytes),
    hasTime: () => project.subprocessMs() > RESERVE_MS,
  });
  const isWholeStore = sweep.position === '' && survey.position === undefined;
  const choose = (items: Item[]): Item[] =>
    isWholeStore ? chooseFromAll(items, settings.retention) : chooseByQuota(project, items, sweep.quota);

  // Most runs find nothing to do, and need not start Git.
  const hasWork = choose(survey.items).length > 0 || hasUntrimmedIndex(store, survey.items);
  const items = hasWork ? await sparingTracked(project, survey.items) : survey.items;
  const removed = new Set(removeItems(project, choose(items)));
  if (hasWork) await trimStreamIndexes(store, items);

  if (isWholeStore) forgetSweep(store);
  else {
    for (const item of items)
      addTo(removed.has(item) ? sweep.quota : sweep.tally, item, removed.has(item) ? -1 : 1);
    const next = advanced(project, sweep, survey.position);
    const behind =
      next.quota.length > 0 || totalBytes(next.tally) > cap_bytes || 3 * removed.size > items.length;
    const far_behind =
      Math.max(expectedPrunable(store, next) - cap_bytes, totalBytes(next.quota)) > 2 * cap_bytes ||
      (sweep.far_behind && removed.size > 0);
    await store.write(LAYOUT.pruning, serialize({ ...next, events_bytes, behind, far_behind }), {
      durable: false,
    });
  }
  return `pruned ${removed.size} of the ${items.length} items looked at`;
}

/** A sweep moves several times as fast as the store grows, and faster while there is much to remove. */
function stepsFor(sweep: Sweep, eventsBytes: number): number {
  if (sweep.far_behind) return STEPS.farBehind;
  const newCheckpoints = Math.max(0, eventsBytes - (sweep.events_bytes ?? eventsBytes)) / EVENT_BYTES;
  return Math.min(
    STEPS.most,
    (sweep.behind ? STEPS.behind : STEPS.usual) + STEPS.perNewCheckpoint * newCheckpoints,
  );
}

/** What a sweep has measured no longer holds once something else has made room. */
export function forgetSweep(store: Store): void {
  if (readRecord(store, LAYOUT.pruning, SweepSchema).problem !== 'newer') store.remove(LAYOUT.pruning);
}

/** What the lap will have found to be prunable at its end, if the sessions ahead are like those that it has passed. */
function expectedPrunable(store: Store, { position, tally }: Sweep): number {
  const sessions = namesIn(store, LAYOUT.sessions);
  const passed = sessions.filter((name) => `1/${name}` <= position).length;
  return passed > 0 ? (totalBytes(tally.filter(isPrunable)) * sessions.length) / passed : 0;
}

function chooseByQuota({ settings }: Project, items: Item[], quota: Weighed[]): Item[] {
  const remaining = structuredClone(quota);
  return items.filter((item) => {
    if (!isExpired(item, settings.retention) && (bucketOf(remaining, item)?.bytes ?? 0) <= 0) return false;
    addTo(remaining, item, -1);
    return true;
  });
}

function advanced({ settings }: Project, sweep: Sweep, position: string | undefined): Sweep {
  if (position !== undefined)
    return { ...sweep, position, quota: sweep.quota.filter(({ bytes }) => bytes > 0) };
  const quota = overCap(sweep.tally, settings.retention).map(({ item, bytes }) => ({ ...item, bytes }));
  return { ...sweep, position: '', tally: [], quota };
}

function addTo(buckets: Weighed[], item: Weighed, sign: 1 | -1): void {
  const bucket = bucketOf(buckets, item);
  if (bucket) bucket.bytes += sign * item.bytes;
  else if (sign > 0) buckets.push({ kind: item.kind, time: hourOf(item), bytes: item.bytes });
}

function bucketOf(buckets: Weighed[], item: Weighed): Weighed | undefined {
  return buckets.find(({ kind, time }) => kind === item.kind && time === hourOf(item));
}

function hourOf(item: Weighed): number {
  return isPrunable(item) ? Math.floor(item.time / HOUR_MS) * HOUR_MS : 0;
}
