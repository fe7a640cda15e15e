import path from 'node:path';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { FoldedLog } from '#base/store/folded-log';
import { LAYOUT } from '#base/store/layout';
import { appendRecords, parseRecord, readLines } from '#base/store/records';
import { STORE_NAME, type Store } from '#base/store/store';
import { isTracked } from '#checkout/tracked';
import { type ProjectEvent, ProjectEventSchema } from './events.ts';
import { applyEvent } from './fold.ts';
import { emptyLedger, type LedgerState, LedgerStateSchema } from './state.ts';

export type Ledger = FoldedLog<LedgerState, ProjectEvent>;

const LEDGER_FILES = [LAYOUT.events, LAYOUT.ledger];

export function openLedger(store: Store): Ledger {
  return new FoldedLog(store, {
    log: LAYOUT.events,
    cache: LAYOUT.ledger,
    version: 3,
    entrySchema: ProjectEventSchema,
    stateSchema: LedgerStateSchema,
    initial: emptyLedger,
    apply: applyEvent,
  });
}

/** The ledger as far as it may be told to an agent: one that came with the repository is not the user's word. */
export async function trustedLedger(project: Project): Promise<LedgerState> {
  const { state } = await openAndCache(project.store);
  const isEmpty = [state.pins, state.tasks, state.decisions].every((list) => list.length === 0);
  return !isEmpty && (await isLedgerTracked(project)) ? emptyLedger() : state;
}

/** For commands that keep tasks. What they added to a ledger that is not trusted would reach no briefing. */
export async function ownLedger(project: Project): Promise<Ledger> {
  const ledger = await openAndCache(project.store);
  if (!(await isLedgerTracked(project))) return ledger;
  const files = LEDGER_FILES.map((name) => `${STORE_NAME}/${name}`).join(' ');
  throw new HarnError(
    'tracked_ledger',
    `Git tracks the project's event log, so its tasks are not trusted. If they are yours, run this in the main checkout: git rm --cached --ignore-unmatch ${files}`,
  );
}

export async function isLedgerTracked(project: Project): Promise<boolean> {
  return LEDGER_FILES.some((name) => project.store.stat(name)) && isTracked(project, LEDGER_FILES);
}

/** The same in every worktree. The first task records the id, so that it then survives moving the project. */
export function projectIdentity({ store, root }: Project, ledger: LedgerState): { id: string; name: string } {
  return { id: ledger.project_id ?? store.hash(root), name: path.basename(root) };
}

export function appendEvent(store: Store, event: ProjectEvent): void {
  appendRecords(store, LAYOUT.events, [event]);
}

/** Every event, oldest first. For commands only: its cost grows with the project. */
export function readEvents(store: Store): ProjectEvent[] {
  return readLines(store, LAYOUT.events, ProjectEventSchema).records;
}

/** Parses only the lines that hold `mention`, and only as far as the caller reads. An unreadable line is undefined. */
export function* eventsNewestFirst(store: Store, mention = ''): Generator<ProjectEvent | undefined> {
  for (const line of (store.read(LAYOUT.events)?.toString() ?? '').split('\n').reverse()) {
    if (line === '' || !line.includes(mention)) continue;
    const { record, isUnknownType } = parseRecord(line, ProjectEventSchema);
    if (!isUnknownType) yield record;
  }
}

async function openAndCache(store: Store): Promise<Ledger> {
  const ledger = openLedger(store);
  await ledger.saveIfBehind();
  return ledger;
}
