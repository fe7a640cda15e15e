import { quoteData, quoteInline } from '#base/text/quote';
import { decisionsFor, itemsOf, linkedTasks, openItemsOf } from '#tasks/details';
import { type Decision, type LedgerState, type Task, taskStanding } from '#tasks/ledger/state';
import { decisionDisplayId, itemDisplayId, taskDisplayId } from '#tasks/references';
import { describeTaskEntry } from './briefing/task-section.ts';

/** Every task and the project's decisions, for an agent: stored text is quoted, as in a briefing. */
export function taskRecords(ledger: LedgerState, bound: Task | undefined): string {
  const lines = ledger.tasks.map(
    (task) =>
      `- ${heading(task)}, ${openItemsOf(ledger, task).length} open${task === bound ? ', started here' : ''}`,
  );
  return [
    ...(lines.length > 0 ? lines : ['No tasks.']),
    ...decisionsFor(ledger, undefined).map(decisionRecord),
  ].join('\n');
}

/** One task with its links, items and decisions, quoted in the same way. */
export function taskRecord(ledger: LedgerState, task: Task): string {
  return [
    heading(task),
    ...linkedTasks(ledger, task).map(
      ({ relation, task: other }) => `- ${relation.replace('_', ' ')} ${heading(other)}`,
    ),
    ...itemsOf(ledger, task).map((item) =>
      quoteData(`${itemDisplayId(item)} ${item.type} (${item.status}): ${item.text}`),
    ),
    ...decisionsFor(ledger, task).map(decisionRecord),
  ].join('\n');
}

function heading(task: Task): string {
  return `${taskDisplayId(task)} (${taskStanding(task)}): ${quoteInline(task.title)}`;
}

function decisionRecord(decision: Decision): string {
  return quoteData(
    `${decisionDisplayId(decision)} ${decision.task_id ? '' : 'project '}${describeTaskEntry(decision)}`,
  );
}
