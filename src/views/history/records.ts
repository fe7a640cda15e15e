import type { Project } from '#base/project/project';
import { correctedReports } from '#capsule/corrections';
import { listGenerations, readIfThere } from '#capsule/read';
import { isOfSubagent, workWithReport } from '#capsule/schema';
import { readSummary } from '#capsule/summary';
import type { McpCall, Step } from '#session/dialogue/schema';
import type { Entry } from '#session/journal/entries';
import { Unspoken } from '#session/journal/turn-order';
import { type CarriedReport, type Command, REPORT_FIELDS, type Report, type Work } from '#session/work';
import { stepLines } from '../briefing/exchange.ts';
import { readJournal, type SessionFolder } from './sessions.ts';

/** One thing that was said, done or noted. */
export interface PastRecord {
  kind: 'prompt' | 'pin' | 'note' | 'reply' | 'checklist' | 'command' | 'file' | 'failure' | 'summary';
  at: string;
  /** Only the user's own words are `user`. */
  from: 'user' | 'data';
  /** What kind of record it is, in our words alone. */
  label: string;
  text: string;
  /** Null for what belongs to the project. */
  session_id: string | null;
  /** It was copied from a checkpoint, where it may have been shortened. */
  inherited?: true;
}

type Found = Omit<PastRecord, 'session_id'>;

/** What was taken back after it was recorded. */
interface Hindsight {
  unpinned: Set<string>;
  corrected(written: CarriedReport): Report;
}

/** Hands over all that a session recorded, one record at a time, and says how many journal lines could not be read. */
export function visitSession(
  { store, privacy }: Project,
  { files, sessionId }: SessionFolder,
  visit: (record: PastRecord) => void,
): { sessionId: string | null; unreadable: number } {
  const unspoken = new Unspoken();
  const journalled = new Set<number>();
  const hindsight: Hindsight = {
    unpinned: new Set(),
    corrected: (written) => correctedReports(store, [written])[0]?.report ?? written.report,
  };
  let session_id = sessionId ?? null;
  let place = 0;
  for (const entry of readJournal(store, files)) {
    unspoken.learn(entry, place++);
    if (entry.type === 'unpin') hindsight.unpinned.add(entry.id);
    if (entry.type === 'checkpoint') journalled.add(entry.generation);
    if (entry.type === 'identity') session_id ??= entry.session_id;
  }
  const give = (found: Found[], inSubagent = false): void => {
    for (const record of found.filter(({ kind, text }) => kind !== 'file' || !privacy.excludes(text)))
      visit({ ...(inSubagent ? ofSubagent(record) : record), session_id });
  };

  const generations = listGenerations(store, files).reverse();
  // What a lost journal held is still in its capsules.
  for (const generation of generations.filter((each) => !journalled.has(each))) {
    const capsule = readIfThere(store, files, generation)?.capsule;
    if (!capsule) continue;
    session_id ??= capsule.session.session_id;
    give(fromWork(workWithReport(capsule), capsule.created_at, hindsight), isOfSubagent(capsule));
  }
  const skipped = { lines: 0 };
  place = 0;
  for (const entry of readJournal(store, files, skipped))
    if (!unspoken.has(entry, place++)) give(fromEntry(entry, hindsight), entry.agent !== undefined);
  for (const generation of generations) {
    const summary = readSummary(store, files, generation);
    if (summary)
      give(data('summary', summary.at, `host's summary after checkpoint ${generation}`, summary.text));
  }
  return { sessionId: session_id, unreadable: skipped.lines };
}

export function data(
  kind: Found['kind'],
  at: string,
  label: string,
  text: string | null | undefined,
): Found[] {
  return text ? [{ kind, at, from: 'data', label, text }] : [];
}

/** A pin that was taken back is no longer the user's wish. */
export function fromPin(pin: { id: string; at: string; text: string }, unpinned: Set<string>): Found[] {
  return unpinned.has(pin.id)
    ? data('pin', pin.at, 'pin, since removed', pin.text)
    : [{ kind: 'pin', at: pin.at, from: 'user', label: 'pin', text: pin.text }];
}

function fromEntry(entry: Entry, hindsight: Hindsight): Found[] {
  const { at } = entry;
  switch (entry.type) {
    case 'prompt':
      return [...fromPrompt(at, entry.text), ...data('prompt', at, 'pasted by the user', entry.pasted)];
    case 'decision':
      return fromStep({ at, ...entry.decision });
    case 'finding':
      return data('reply', at, "subagent's report", entry.text);
    case 'message':
      return data('reply', at, 'the agent, while working', entry.text);
    case 'mcp_call':
      return fromMcpCall(entry);
    case 'read':
      return entry.paths.flatMap((file) => data('file', at, 'file that was read', file));
    case 'reply':
      return data('reply', at, "agent's reply", entry.text);
    case 'command':
      return entry.evidence.flatMap((command) => fromCommand({ ...command, at }));
    case 'edit':
      return entry.files.flatMap(({ path }) => data('file', at, 'edited file', path));
    case 'checklist':
      return entry.items.flatMap(({ text }) => data('checklist', at, 'checklist item', text));
    case 'checklist_item':
      return data('checklist', at, 'checklist item', entry.item.text);
    case 'failure':
      return data('failure', at, 'model failure', entry.cause);
    case 'pin':
      return fromPin(entry, hindsight.unpinned);
    case 'checkpoint':
    case 'report':
      return entry.written ? fromReport(entry.written, hindsight) : [];
    case 'inherited':
      return fromWork(entry.work, entry.work.last_active_at ?? at, hindsight).map((record) => ({
        ...record,
        inherited: true,
      }));
    default:
      return [];
  }
}

function fromWork(work: Work, at: string, hindsight: Hindsight): Found[] {
  const found: Record<keyof Work, Found[]> = {
    requests: work.requests.flatMap((request) => [
      ...fromPrompt(request.at, request.text),
      ...(request.steps ?? []).flatMap(fromStep),
    ]),
    read_files: (work.read_files ?? []).flatMap((file) => data('file', at, 'file that was read', file)),
    mcp_calls: (work.mcp_calls ?? []).flatMap(fromMcpCall),
    pins: work.pins.flatMap((pin) => (pin.scope === 'session' ? fromPin(pin, hindsight.unpinned) : [])),
    turn_summary: data('reply', at, "agent's reply", work.turn_summary),
    commands: work.commands.flatMap(fromCommand),
    touched_files: work.touched_files.flatMap((file) => data('file', at, 'edited file', file)),
    checklist: work.checklist.flatMap(({ text }) => data('checklist', at, 'checklist item', text)),
    earlier_reports: work.earlier_reports.flatMap((written) => fromReport(written, hindsight)),
    ...{ objective: [], current_request: [], last_tool: [], failure: [], last_active_at: [] },
  };
  return Object.values(found).flat();
}

function fromPrompt(at: string, text: string | undefined): Found[] {
  return text ? [{ kind: 'prompt', at, from: 'user', label: 'the user said', text }] : [];
}

function fromStep(step: Step): Found[] {
  return stepLines(step).flatMap(({ from, label, text }): Found[] =>
    from === 'user'
      ? [{ kind: 'prompt', at: step.at, from, label: `the user ${label}`, text }]
      : data('reply', step.at, label, text),
  );
}

function fromMcpCall({ at, call, subject, result }: McpCall): Found[] {
  return data('command', at, 'MCP call', [call, subject, result].filter(Boolean).join('\n'));
}

function fromCommand({ at, command, outcome, did_not_run, output }: Command): Found[] {
  const label = `command, ${did_not_run ? 'did not run' : outcome === 'unknown' ? 'outcome unknown' : outcome}`;
  return data('command', at, label, [`$ ${command}`, ...output].join('\n'));
}

function fromReport(written: CarriedReport, hindsight: Hindsight): Found[] {
  const { at, generation, message, report } = written;
  const corrected = hindsight.corrected(written);
  const note = (label: string, text: string | undefined): Found[] =>
    data('note', at, `checkpoint ${generation}, ${label}`, text);
  return [
    ...note('message', message),
    ...REPORT_FIELDS.flatMap((field) => [
      ...report[field].flatMap((text) =>
        note(corrected[field].includes(text) ? field : `${field}, since withdrawn`, text),
      ),
      ...corrected[field].flatMap((text) =>
        report[field].includes(text) ? [] : note(`${field}, as corrected`, text),
      ),
    ]),
  ];
}

/** A subagent's prompt was written by the agent that started it. */
function ofSubagent(record: Found): Found {
  if (record.kind === 'pin') return record;
  const label = record.kind === 'prompt' ? 'prompt to a subagent' : `${record.label} (subagent)`;
  return { ...record, from: 'data', label };
}
