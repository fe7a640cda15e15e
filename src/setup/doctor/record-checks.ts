import * as v from 'valibot';
import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT, sessionFilesByHash, streamFile } from '#base/store/layout';
import { type RecordProblem, readLines, readRecord, UPGRADE_ADVICE } from '#base/store/records';
import type { Store } from '#base/store/store';
import { count } from '#base/text/format';
import { localCheckpoints } from '#capsule/list';
import { listGenerations, readCapsule } from '#capsule/read';
import { recentCheckpoints } from '#capsule/stream-index';
import { isTracked } from '#checkout/tracked';
import { isTemporary, namesIn } from '#cleanup/items';
import { sessionHashes } from '#cleanup/survey';
import { openJournalAt } from '#session/journal/journal';
import { openLedger } from '#tasks/ledger/ledger';
import { type Check, problem, RUN_FIX, storePaths, warning } from './check.ts';

/** `torn` is a log with unreadable lines; `stale` is derived, and can be made again by `rebuild`. */
interface Flaw {
  name: string;
  kind: 'damaged' | 'newer' | 'torn' | 'stale';
  rebuild?: () => unknown;
}

interface FoldedFile {
  skipped: { damaged: number; newer: number };
  save(): Promise<void>;
}

const AnyRecord = v.object({});

export async function recordChecks(project: Project): Promise<Check[]> {
  const { store } = project;
  const flaws = [
    ...Array.from(sessionHashes(store)).flatMap(
      (hash) => unless(['unsafe_store', 'EACCES'], () => sessionFlaws(store, hash)) ?? [],
    ),
    ...foldedFlaws(store, LAYOUT.events, LAYOUT.ledger, () => openLedger(store)),
    ...filesIn(store, LAYOUT.streams).flatMap((name) => indexFlaws(project, name)),
    ...[LAYOUT.pruning, ...filesIn(store, LAYOUT.settings)].flatMap((name) =>
      asFlaw(name, readRecord(store, name, AnyRecord).problem, () => store.remove(name)),
    ),
  ];
  const named = (kind: Flaw['kind']): string[] =>
    flaws.filter((flaw) => flaw.kind === kind).map(({ name }) => name);
  const [newer, damaged, torn] = [named('newer'), named('damaged'), named('torn')];
  const stale = await untracked(project, named('stale'));
  const rebuild = async (): Promise<string> => {
    for (const flaw of flaws.filter(({ name }) => stale.includes(name))) await flaw.rebuild?.();
    return `Rebuilt ${count(stale.length, 'derived file')}.`;
  };
  const found: [string[], Check][] = [
    [
      newer,
      problem(
        'newer_records',
        `Something in ${storePaths(newer)} ${UPGRADE_ADVICE}`,
        'Upgrade harn. Until then those records are left untouched.',
      ),
    ],
    [
      damaged,
      problem(
        'damaged_checkpoints',
        `${count(damaged.length, 'damaged checkpoint')} cannot be read, so recovery falls back to an earlier one or the journal: ${storePaths(damaged)}.`,
        'Restore each from a backup, or delete it.',
      ),
    ],
    [
      torn,
      warning(
        'torn_lines',
        `Some lines cannot be read, and are skipped, in ${storePaths(torn)}.`,
        'Nothing else is lost. If it keeps happening, check the disk.',
      ),
    ],
    [stale, warning('derived_state', `Derived state is damaged: ${storePaths(stale)}.`, RUN_FIX, rebuild)],
  ];
  return found.filter(([names]) => names.length > 0).map(([, check]) => check);
}

/** `--fix` leaves alone what Git tracks. */
export async function untracked(project: Project, names: string[]): Promise<string[]> {
  const tracked = await Promise.all(names.map((name) => isTracked(project, [name])));
  return names.filter((_, index) => !tracked[index]);
}

function sessionFlaws(store: Store, hash: string): Flaw[] {
  const files = sessionFilesByHash(store, hash);
  return [
    ...listGenerations(store, files).flatMap((generation) => {
      const stored = readCapsule(store, files, generation);
      return typeof stored === 'string' ? asFlaw(files.capsule(generation), stored) : [];
    }),
    ...foldedFlaws(store, files.journal, files.state, () => openJournalAt(store, files)),
  ];
}

function foldedFlaws(store: Store, log: string, cache: string, open: () => FoldedFile): Flaw[] {
  const { damaged, newer } = open().skipped;
  const rebuild = (): Promise<void> => {
    store.remove(cache);
    return open().save();
  };
  return [
    ...asFlaw(cache, readRecord(store, cache, v.object({ state: AnyRecord })).problem, rebuild),
    ...(newer > 0 ? [{ name: log, kind: 'newer' as const }] : []),
    ...(damaged > 0 ? [{ name: log, kind: 'torn' as const }] : []),
  ];
}

function indexFlaws(project: Project, name: string): Flaw[] {
  const { store } = project;
  const { records, damaged, newer } = readLines(store, name, AnyRecord);
  if (newer > 0) return [{ name, kind: 'newer' }];
  const rebuild = async (): Promise<void> => {
    store.remove(name);
    const member = [...localCheckpoints(store, {})].find(
      ({ capsule }) => streamFile(store, capsule.stream) === name,
    );
    // Asking for a stream that has no index makes one.
    if (member) await recentCheckpoints(project, member.capsule.stream, { isEnough: () => true });
  };
  return damaged > 0 || records.length === 0 ? [{ name, kind: 'stale', rebuild }] : [];
}

function asFlaw(name: string, found: RecordProblem | undefined, rebuild?: Flaw['rebuild']): Flaw[] {
  if (found === undefined || found === 'missing') return [];
  return [found === 'damaged' && rebuild ? { name, kind: 'stale', rebuild } : { name, kind: found }];
}

function filesIn(store: Store, folder: string): string[] {
  return namesIn(store, folder)
    .filter((name) => !isTemporary(name))
    .map((name) => `${folder}/${name}`);
}
