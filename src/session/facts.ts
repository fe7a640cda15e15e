import type { Privacy } from '#base/privacy/privacy';
import { askOf } from './dialogue/nudge.ts';
import type { McpCall } from './dialogue/schema.ts';
import type { CarriedReport, ChecklistItem, Command, Pin, Request, Work } from './work.ts';

/** What identifies each piece of a session's work, wherever it was copied to. */
export type Traces = Set<string>;

/** The rules for one field of the work. */
interface Fact<Value> {
  /** What is left where it is withheld. */
  empty: Value;
  /** The user's words go to Git only when asked for, and are dropped unread when they come from there. */
  isUserWords: boolean;
  /** The part that a file which Git can see may hold. With none, it holds nothing of it. */
  inGit?(value: Value): Value;
  /** Applies exclusions, which may have been added since it was recorded. */
  allowed?(value: Value, privacy: Privacy): Value;
  traces(value: Value): string[];
  /** Its traces hold a time or an id, so two sessions cannot have one in common by chance. */
  isDated?: true;
  /** What an heir keeps of it when the session that left these traces is forgotten. */
  afterForget(value: Value, traces: Traces, work: Work): Value;
}

/** A capsule may shorten a text in the middle, so a copy is also known by how it starts. */
const START_LENGTH = 24;

export const TRACE = {
  request: ({ at }: { at: string }): string => `request ${at}`,
  step: ({ at }: { at: string }): string => `step ${at}`,
  pin: ({ id }: { id: string }): string => `pin ${id}`,
  command: ({ at }: { at: string }): string => `command ${at}`,
  report: ({ capsule_id }: { capsule_id: string }): string => `report ${capsule_id}`,
  item: ({ text }: { text?: string }): string => `item ${text}`,
  file: (path: string): string => `file ${path}`,
  reply: (text?: string | null): string[] =>
    text ? [`reply ${text}`, `reply start ${text.slice(0, START_LENGTH)}`] : [],
};

const list = <T>(traceOf: (element: T) => string): Fact<T[]> => ({
  empty: [],
  isUserWords: false,
  traces: (value) => value.map(traceOf),
  afterForget: (value, traces) => value.filter((element) => !traces.has(traceOf(element))),
});

/** The start of a request, which goes when that does. */
const headline = (index: number): Fact<string | null> => ({
  empty: null,
  isUserWords: true,
  traces: () => [],
  afterForget: (value, traces, { requests }) =>
    traces.has(TRACE.request(requests.filter(askOf).at(index) ?? { at: '' })) ? null : value,
});

/** A session that carried on another's request added steps of its own to it. */
function requestWithout(request: Request, traces: Traces): Request[] {
  const steps = request.steps?.filter((step) => !traces.has(TRACE.step(step)));
  if (!traces.has(TRACE.request(request))) return [steps ? { ...request, steps } : request];
  const [first] = steps ?? [];
  return first ? [{ turn: request.turn, at: first.at, text: '', status: request.status, steps }] : [];
}

/** A name or a time, which tells nothing of the work. */
const LABEL: Fact<string | null> = {
  empty: null,
  isUserWords: false,
  inGit: (value) => value,
  traces: () => [],
  afterForget: (value) => value,
};

const FACTS: { [Field in keyof Work]-?: Fact<Exclude<Work[Field], undefined>> } = {
  objective: headline(0),
  current_request: headline(-1),
  requests: {
    empty: [],
    isUserWords: true,
    isDated: true,
    traces: (requests) =>
      requests.flatMap((each) => [TRACE.request(each), ...(each.steps ?? []).map(TRACE.step)]),
    afterForget: (requests, traces) => requests.flatMap((request) => requestWithout(request, traces)),
  },
  pins: {
    ...list<Pin>(TRACE.pin),
    isUserWords: true,
    isDated: true,
    traces: (pins) => pins.filter(({ scope }) => scope === 'session').map(TRACE.pin),
  },
  turn_summary: {
    ...LABEL,
    traces: TRACE.reply,
    afterForget: (text, traces) => (TRACE.reply(text).some((trace) => traces.has(trace)) ? null : text),
  },
  last_tool: LABEL,
  touched_files: {
    ...list(TRACE.file),
    inGit: (files) => files.filter((file) => !file.startsWith('/')),
    allowed: (files, { excludes }) => files.filter((file) => !excludes(file)),
  },
  read_files: {
    ...list(TRACE.file),
    allowed: (files, { excludes }) => files.filter((file) => !excludes(file)),
  },
  mcp_calls: {
    ...list<McpCall>(TRACE.step),
    isDated: true,
    allowed: (calls, { excludes }) =>
      calls.map((call) => (call.subject && excludes(call.subject) ? { ...call, subject: undefined } : call)),
  },
  checklist: { ...list<ChecklistItem>(TRACE.item), inGit: onlyKeys('id text status') },
  commands: {
    ...list<Command>(TRACE.command),
    isDated: true,
    inGit: onlyKeys(
      'at command kind outcome unknown_because from_output did_not_run step_in_doubt only_looks exit_code checks effects output edited_since since',
    ),
  },
  earlier_reports: {
    ...list<CarriedReport>(TRACE.report),
    isDated: true,
    inGit: onlyKeys('capsule_id session_id generation at task_id message report'),
  },
  failure: LABEL,
  last_active_at: LABEL,
};

/** A capsule from an earlier release lacks some. */
const fieldsOf = (work: Work): (keyof Work)[] =>
  (Object.keys(FACTS) as (keyof Work)[]).filter((field) => work[field] !== undefined);

export function workForGit(work: Work, { withUserWords = false } = {}): Work {
  return mapFacts(work, (fact, value) =>
    withUserWords && fact.isUserWords ? value : (fact.inGit?.(value) ?? fact.empty),
  );
}

export function withoutUserWords(work: Work): Work {
  return mapFacts(work, (fact, value) => (fact.isUserWords ? fact.empty : value));
}

export function allowedWork(work: Work, privacy: Privacy): Work {
  return mapFacts(work, (fact, value) => fact.allowed?.(value, privacy) ?? value);
}

export function withoutTraces(work: Work, traces: Traces): Work {
  return mapFacts(work, (fact, value) => fact.afterForget(value, traces, work));
}

export function tracesOfWork(work: Work, only?: 'dated'): string[] {
  return fieldsOf(work).flatMap((field) => {
    const fact: Fact<unknown> = FACTS[field];
    return only && !fact.isDated ? [] : fact.traces(work[field]);
  });
}

/** An allow-list for records: a key that is added to one stays private until it is named. */
export function onlyKeys<T extends object>(keys: string): (records: T[]) => T[] {
  const allowed = keys.split(' ');
  return (records) =>
    records.map(
      (record) => Object.fromEntries(Object.entries(record).filter(([key]) => allowed.includes(key))) as T,
    );
}

function mapFacts(work: Work, map: (fact: Fact<unknown>, value: unknown) => unknown): Work {
  return Object.fromEntries(fieldsOf(work).map((field) => [field, map(FACTS[field], work[field])])) as Work;
}
