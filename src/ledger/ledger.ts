import * as v from 'valibot';
import { isTracked } from '../checkout/tracked.ts';
import { PinSchema } from '../journal/work.ts';
import type { Project } from '../project/project.ts';
import { FoldedLog } from '../store/folded-log.ts';
import { LAYOUT } from '../store/layout.ts';
import { appendRecords, readLines } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { type ProjectEvent, ProjectEventSchema } from './events.ts';

const LedgerStateSchema = v.object({ pins: v.array(PinSchema) });

/** What outlives sessions: the project's events, folded. */
export type LedgerState = v.InferOutput<typeof LedgerStateSchema>;
export type Ledger = FoldedLog<LedgerState, ProjectEvent>;

export function openLedger(store: Store): Ledger {
  return new FoldedLog(store, {
    log: LAYOUT.events,
    cache: LAYOUT.ledger,
    entrySchema: ProjectEventSchema,
    stateSchema: LedgerStateSchema,
    initial: emptyLedger,
    apply: applyEvent,
  });
}

/** The ledger as far as it may be told to an agent: one that came with the repository is not the user's word. */
export async function trustedLedger(project: Project): Promise<LedgerState> {
  const ledger = openLedger(project.store);
  // Every checkpoint adds an event, and folding a few again is cheaper than a write.
  if (ledger.unsavedBytes > 8192) await ledger.save();
  const isEmpty = Object.values(ledger.state).every((list) => list.length === 0);
  return !isEmpty && (await isTracked(project, [LAYOUT.events, LAYOUT.ledger]))
    ? emptyLedger()
    : ledger.state;
}

export function appendEvent(store: Store, event: ProjectEvent): void {
  appendRecords(store, LAYOUT.events, [event]);
}

/** Every event, oldest first. For commands only: its cost grows with the project. */
export function readEvents(store: Store): ProjectEvent[] {
  return readLines(store, LAYOUT.events, ProjectEventSchema).records;
}

function emptyLedger(): LedgerState {
  return { pins: [] };
}

function applyEvent(state: LedgerState, event: ProjectEvent): void {
  if (event.type === 'pin.added')
    state.pins.push({ id: event.id, at: event.at, text: event.text, scope: 'project' });
  if (event.type === 'pin.removed') state.pins = state.pins.filter((pin) => pin.id !== event.id);
}
