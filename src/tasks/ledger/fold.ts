import { eventName, type ProjectEvent, type ProjectEventOf } from './events.ts';
import { isSameLink, type LedgerState, MAIN_WORKTREE } from './state.ts';

const MAX_BINDINGS = 1000;

export function applyEvent(state: LedgerState, event: ProjectEvent): void {
  if (event.type === 'checkpoint.created' || event.type === 'checkpoint.corrected') return;
  if (!eventName(event)) return;
  const { at } = event;
  const task = 'task_id' in event ? state.tasks.findLast(({ id }) => id === event.task_id) : undefined;
  if (task) task.updated_at = at;
  switch (event.type) {
    case 'pin.added':
      state.pins.push({ id: event.id, at, text: event.text, scope: 'project' });
      break;
    case 'pin.removed':
      state.pins = state.pins.filter((pin) => pin.id !== event.id);
      break;
    case 'task.created': {
      const { task_id: id, number, title } = event;
      state.project_id ??= event.project_id;
      if (task && event.renamed_from !== undefined) task.title = title;
      else claim(state.tasks, { id, number, title, status: 'open', created_at: at, updated_at: at });
      break;
    }
    case 'task.started':
      if (!task) break;
      task.status = 'active';
      task.dropped = undefined;
      bind(state, event);
      break;
    case 'task.completed':
      if (task) Object.assign(task, { status: 'done', dropped: event.dropped });
      state.bindings = state.bindings.filter(({ task_id }) => task_id !== event.task_id);
      break;
    case 'task.linked':
    case 'task.unlinked': {
      const { task_id, kind, other_id } = event;
      state.links = state.links.filter((link) => !isSameLink(link, event));
      if (event.type === 'task.linked') state.links.push({ task_id, kind, other_id });
      break;
    }
    case 'progress.added': {
      const { id, number, task_id, item_type: type, text } = event;
      const reopened = event.reopened && state.items.findLast((item) => item.id === id);
      if (reopened) reopened.status = 'open';
      else claim(state.items, { id, number, task_id, type, text, status: 'open', at });
      break;
    }
    case 'progress.completed':
    case 'progress.removed': {
      const item = state.items.findLast(({ id }) => id === event.id);
      if (item && item.status !== 'removed')
        item.status = event.type === 'progress.completed' ? 'done' : 'removed';
      break;
    }
    case 'decision.added':
      decide(state, event);
      break;
  }
}

function decide(
  { decisions, withdrawn_decisions }: LedgerState,
  event: ProjectEventOf<'decision.added'>,
): void {
  const { type: _, withdraws, ...decision } = event;
  const place = decisions.findIndex(({ id }) => id === withdraws);
  if (!withdraws) decisions.push({ ...decision, number: decisions.length + withdrawn_decisions.length + 1 });
  else if (place >= 0) withdrawn_decisions.push(...decisions.splice(place, 1));
}

/**
 * The first claim to a number wins. A second claim under one id means that its first had lost, to a line that has
 * since been damaged, so the entry moves to the number that its author was told.
 */
function claim<Entry extends { id: string; number: number }>(entries: Entry[], entry: Entry): void {
  const earlier = entries.findLastIndex(({ id }) => id === entry.id);
  if (earlier >= 0) entries.splice(earlier, 1);
  if (!entries.some(({ number }) => number === entry.number)) entries.push(entry);
}

function bind(state: LedgerState, event: ProjectEventOf<'task.started'>): void {
  const holders = [event.session_hash, event.worktree_hash, event.is_main && MAIN_WORKTREE].flatMap(
    (holder) => holder ?? [],
  );
  state.bindings = [
    ...state.bindings.filter(({ holder }) => !holders.includes(holder)),
    ...holders.map((holder) => ({ holder, task_id: event.task_id })),
  ].slice(-MAX_BINDINGS);
}
