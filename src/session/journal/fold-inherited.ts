import { clip } from '#base/text/clip';
import { type ChecklistItem, countOmitted, type Pin, type Request, type Work } from '../work.ts';
import type { EntryOf } from './entries.ts';
import { addCommand, addEdit, addReport, changeChecklist, INHERITED_ID_PREFIX } from './fold-lists.ts';
import { addMcpCall, addRead } from './fold-outside.ts';
import { boundRequests } from './fold-requests.ts';
import type { InstanceState, SessionState } from './state.ts';

const MAX_REMEMBERED = 50;
const MAX_TOOL_BYTES = 256;
const PROGRESS: Record<ChecklistItem['status'], number> = { pending: 0, in_progress: 1, completed: 2 };

type Inherit = (instance: InstanceState, entry: EntryOf<'inherited'>, session: SessionState) => void;

/** Null for what is worked out from other facts, or belongs to the session that stopped. */
const INHERIT: Record<keyof Work, Inherit | null> = {
  requests: inheritRequests,
  checklist: inheritChecklist,
  turn_summary(instance, { work }) {
    instance.turn_summary ??= work.turn_summary;
  },
  last_tool(instance, { work }) {
    instance.last_tool ??= work.last_tool && clip(work.last_tool, MAX_TOOL_BYTES);
  },
  touched_files(instance, { work }) {
    // When each was edited is not known, so these must not look like recent edits.
    const edits = work.touched_files.map((path) => ({ path, at: new Date(0).toISOString(), mtime: null }));
    for (const edit of [...edits, ...instance.edits.splice(0)]) addEdit(instance, edit);
  },
  commands(instance, { work }) {
    const commands = [...work.commands, ...instance.commands.splice(0)];
    for (const command of commands.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)))
      addCommand(instance, command);
  },
  read_files(instance, { work }) {
    for (const path of work.read_files ?? []) addRead(instance, path);
  },
  mcp_calls(instance, { work }) {
    for (const call of [...(work.mcp_calls ?? []), ...instance.mcp_calls.splice(0)])
      addMcpCall(instance, call);
  },
  earlier_reports(instance, { work }) {
    for (const report of [...work.earlier_reports, ...instance.earlier_reports.splice(0)])
      addReport(instance, report);
  },
  pins(_, { work }, session) {
    const isNew = ({ id, scope }: Pin): boolean =>
      scope === 'session' && !session.pins.some((pin) => pin.id === id);
    session.pins = [...work.pins.filter(isNew), ...session.pins];
  },
  ...{ objective: null, current_request: null, failure: null, last_active_at: null },
};

/**
 * Puts a capsule's work before the instance's own. The capsule is another session's, or with `own` this
 * session's, after its journal was lost. Returns false for one that was inherited already.
 */
export function applyInherited(
  session: SessionState,
  instance: InstanceState,
  entry: EntryOf<'inherited'>,
): boolean {
  if (instance.inherited.includes(entry.capsule_id)) return false;
  instance.inherited = [...instance.inherited, entry.capsule_id].slice(-MAX_REMEMBERED);
  for (const inherit of Object.values(INHERIT)) inherit?.(instance, entry, session);
  for (const [field, amount] of Object.entries(entry.omitted)) {
    if (field in entry.work) countOmitted(instance.omitted, field, amount);
  }
  return true;
}

function inheritChecklist(instance: InstanceState, { work, own, capsule_id }: EntryOf<'inherited'>): void {
  const listed = instance.checklist.filter(({ id }) => own || !id.startsWith(INHERITED_ID_PREFIX));
  for (const [index, item] of work.checklist.entries()) {
    // Another session's ids mean nothing to this one's tools.
    const id = own ? item.id : `${INHERITED_ID_PREFIX}${capsule_id.slice(-6)}-${index}`;
    const known = listed.find((other) => (own ? other.id === id : other.text === item.text));
    if (!known) changeChecklist(instance, { ...item, id });
    else if (!own && PROGRESS[item.status] > PROGRESS[known.status]) known.status = item.status;
  }
}

function inheritRequests(instance: InstanceState, { work, own }: EntryOf<'inherited'>): void {
  const isKnown = (request: Request): boolean => instance.requests.some(({ at }) => at === request.at);
  const added = work.requests
    .filter((request) => !isKnown(request))
    .map(({ id, host_offset: _, ...request }): Request => {
      const isStillOpen = own && instance.requests.length === 0;
      const status = request.status === 'open' && !isStillOpen ? 'handed_over' : request.status;
      return { ...structuredClone(request), status, ...(own && { id }) };
    });
  // A later checkpoint of a session that was inherited before goes after what is known of it.
  const earlier = instance.requests.filter((request) => request.host_offset === undefined);
  const received = instance.requests.filter((request) => request.host_offset !== undefined);
  // Work that left this session and has come back was said after some of this session's words, not before them all.
  const isReturning = !own && received.some(({ at }) => work.requests.some((request) => request.at === at));
  const shift = isReturning ? 0 : Math.max(0, (added.at(-1)?.turn ?? 0) - (earlier.at(-1)?.turn ?? 0));
  const merged = [
    ...earlier,
    ...added,
    ...received.map((request) => ({ ...request, turn: request.turn + shift })),
  ];
  if (isReturning) merged.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  let turn = 0;
  instance.requests = merged.map((request) => {
    turn = Math.max(turn + 1, request.turn);
    const isOvertaken = request.status === 'open' && request !== merged.at(-1);
    return { ...request, turn, status: isOvertaken ? 'interrupted' : request.status };
  });
  instance.turns = Math.max(instance.turns + shift, turn);
  boundRequests(instance);
}
