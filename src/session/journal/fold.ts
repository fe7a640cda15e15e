import type { Usage } from '../work.ts';
import { ageChecks } from './edits-since.ts';
import type { Entry, EntryOf } from './entries.ts';
import { applyDialogue } from './fold-dialogue.ts';
import { applyInherited } from './fold-inherited.ts';
import { addCommand, addEdit, addReport, addRun, changeChecklist, sweepChecklist } from './fold-lists.ts';
import { addMcpCall, addRead } from './fold-outside.ts';
import { markBatch } from './fold-requests.ts';
import { nextLifecycle } from './phase.ts';
import { type InstanceState, instanceState, type SessionState } from './state.ts';

const MAX_SUBAGENTS = 32;
/** None of these shows that the model is back: most come from hooks that the host does not wait for. */
const KEEP_FAILURE: Entry['type'][] = ['failure', 'message', 'decision', 'finding', 'mcp_call', 'interrupt'];

/** Folds one entry into the session. Every list stays bounded, so cost does not grow with the session. */
export function applyEntry(session: SessionState, entry: Entry): void {
  const instance = instanceState(session, entry.agent);
  if (instance !== session.main) {
    session.subagents = [...session.subagents.filter((other) => other !== instance), instance].slice(
      -MAX_SUBAGENTS,
    );
  }
  instance.lifecycle = nextLifecycle(instance.lifecycle, entry);
  applyBookkeeping(session, instance, entry);
  const isSaid = applyDialogue(instance, entry);
  if (applyWork(session, instance, entry) || isSaid) markChanged(instance, entry);
  if (entry.type === 'edit' && instance !== session.main && !instance.worktree) {
    applyWork(session, session.main, { ...entry, tool: session.main.last_tool ?? entry.tool });
    markChanged(session.main, entry);
  }
  // What a subagent has done for good must not be done again by the agent that started it.
  const effect =
    entry.type === 'command' &&
    instance !== session.main &&
    entry.evidence.find(({ kind }) => kind === 'effect');
  if (effect) {
    addCommand(session.main, { ...effect, at: entry.at });
    markChanged(session.main, entry);
  }
}

function markChanged(instance: InstanceState, entry: Entry): void {
  instance.revision++;
  instance.last_active_at = entry.at;
  if (!KEEP_FAILURE.includes(entry.type)) instance.failure = null;
}

/** Returns whether the entry changed the work. */
function applyWork(session: SessionState, instance: InstanceState, entry: Entry): boolean {
  if ('tool' in entry) instance.last_tool = entry.tool;
  switch (entry.type) {
    case 'read':
      for (const path of entry.paths) addRead(instance, path);
      return false;
    case 'mcp_call':
      addMcpCall(instance, { at: entry.at, call: entry.call, subject: entry.subject, result: entry.result });
      return true;
    case 'edit':
      for (const file of entry.files) {
        ageChecks(instance, file.path);
        addEdit(instance, { ...file, at: entry.at });
      }
      return true;
    case 'command':
      addRun(instance, entry);
      return true;
    case 'checklist':
      instance.checklist = [];
      delete instance.omitted.checklist;
      for (const item of entry.items) changeChecklist(instance, item);
      return true;
    case 'checklist_item':
      changeChecklist(instance, entry.item);
      return true;
    case 'checklist_sweep':
      sweepChecklist(instance, entry);
      return true;
    case 'failure': {
      // A retry that fails the same way adds nothing to save.
      const isNew = instance.failure?.cause !== entry.cause;
      const { cause, model_unavailable, resets } = entry;
      instance.failure = { cause, model_unavailable, ...(resets && { resets }) };
      return isNew;
    }
    case 'inherited':
      return applyInherited(session, instance, entry);
    default:
      return false;
  }
}

function applyBookkeeping(session: SessionState, instance: InstanceState, entry: Entry): void {
  switch (entry.type) {
    case 'identity': {
      const { session_id, adapter, worktree, model = session.identity?.model } = entry;
      if (instance === session.main || !session.identity)
        session.identity = { session_id, adapter, worktree, ...(model && { model }) };
      else if (worktree !== session.identity.worktree) instance.worktree = worktree;
      break;
    }
    case 'usage':
      instance.usage = mergeUsage(instance.usage, entry);
      break;
    case 'model_response':
      instance.failure = null;
      break;
    case 'checkpoint': {
      const { capsule_id, generation, reason, at, revision, digest, written } = entry;
      // Racing checkpoints may reach the journal out of order.
      if (generation > (instance.checkpoint?.generation ?? 0)) {
        instance.checkpoint = { capsule_id, generation, reason, at, revision, digest };
      }
      if (written) addReport(instance, written);
      break;
    }
    case 'report':
      addReport(instance, entry.written);
      break;
    case 'gap':
      session.gap = { at: entry.at, cause: entry.cause };
      break;
    case 'transcript':
      // Entries may have been taken out, and the work must still count as changed.
      instance.revision = Math.max(instance.revision, instance.checkpoint?.revision ?? 0) + 1;
      if (entry.imported) session.imported = instance.revision;
      markBatch(instance, entry.begins === true);
      break;
    case 'pin':
      session.pins.push({ id: entry.id, at: entry.at, text: entry.text, scope: 'session' });
      break;
    case 'unpin':
      session.pins = session.pins.filter((pin) => pin.id !== entry.id);
      break;
  }
}

/** Hosts report tokens and the window in different events. With no window there is no percentage. */
function mergeUsage(known: Usage | null, { usage, at }: EntryOf<'usage'>): Usage {
  const isWindowOnly = usage.used_tokens === undefined && usage.used_percent === undefined;
  const hasCount = known?.used_tokens !== undefined || known?.used_percent !== undefined;
  const merged: Usage = isWindowOnly && known && hasCount ? { ...known } : { ...usage, observed_at: at };
  const window = usage.window_tokens ?? known?.window_tokens;
  // Another model has another window, of which the known share says nothing.
  if (merged.window_tokens !== undefined && merged.window_tokens !== window) delete merged.used_percent;
  merged.window_tokens = window;
  if (merged.used_tokens !== undefined && merged.window_tokens) {
    merged.used_percent ??= Math.round((100 * merged.used_tokens) / merged.window_tokens);
  }
  return merged;
}
