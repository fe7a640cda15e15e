import { type Command, Option } from 'commander';
import { wrap } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import { decisionsFor } from '#tasks/details';
import { addDecision, withdrawDecisions } from '#tasks/entries';
import { decisionJson } from '#tasks/json';
import { decisionDisplayId, taskDisplayId } from '#tasks/references';
import { decisionLines } from '#views/terminal/tasks';
import { type JsonOption, withExample } from '../options.ts';
import { printResult } from '../output.ts';
import { openTasks, type TaskFlags, targetTask, viewedTask, withTaskOptions } from '../task-options.ts';

const EXAMPLE = 'harn decision add "Use full jitter" --why "Equal jitter bunched retries"';

export function registerDecisions(program: Command): void {
  const decision = program.command('decision').description('record what was decided, and why');
  withTaskOptions(withExample(decision.command('add'), EXAMPLE))
    .description("record a decision for a task; with no task bound, it is the project's")
    .argument('<text...>', 'what was decided')
    .option('--why <text>', 'the reason')
    .addOption(new Option('--project', 'for the whole project, though a task is bound').conflicts('task'))
    .action(add);
  withTaskOptions(withExample(decision.command('list'), 'harn decision list --all'))
    .description("list a task's decisions and the project's; with no task bound, all")
    .addOption(new Option('--all', "every task's, though one is bound").conflicts('task'))
    .option('--withdrawn', 'those that were withdrawn, in place of those that stand')
    .action(list);
  withExample(decision.command('withdraw'), 'harn decision withdraw DX-0001 --why "The server has no jitter"')
    .description('take decisions back')
    .argument('<ref...>', 'DX-0001 in any case, its number or its ULID')
    .option('--why <text>', 'the reason')
    .option('--json', 'print JSON')
    .action(withdraw);
  withExample(decision, EXAMPLE);
}

async function add(words: string[], flags: TaskFlags & { why?: string; project?: boolean }): Promise<void> {
  const scope = await openTasks();
  const task = flags.project ? undefined : targetTask(scope, flags);
  const decision = addDecision(scope.project, scope.ledger, task, { text: words.join(' '), why: flags.why });
  printResult(flags, decisionJson(decision), () => [
    `Recorded the decision for ${task ? taskDisplayId(task) : 'the whole project'}.`,
  ]);
}

async function withdraw(references: string[], flags: JsonOption & { why?: string }): Promise<void> {
  const { project, ledger } = await openTasks();
  const decisions = withdrawDecisions(project, ledger, references, flags.why);
  printResult(flags, decisions.map(decisionJson), () =>
    decisions.map((decision) => wrap(`Withdrew ${decisionDisplayId(decision)}: ${oneLine(decision.text)}`)),
  );
}

async function list(flags: TaskFlags & { all?: boolean; withdrawn?: boolean }): Promise<void> {
  const scope = await openTasks();
  const { state } = scope.ledger;
  const task = flags.all ? undefined : viewedTask(scope, flags);
  const all = flags.withdrawn ? state.withdrawn_decisions : state.decisions;
  const decisions = task ? decisionsFor({ decisions: all }, task) : all;
  printResult(flags, decisions.map(decisionJson), () =>
    decisions.length > 0
      ? decisionLines(state, decisions)
      : [
          `No ${flags.withdrawn ? 'withdrawn ' : ''}decisions${task ? ` for ${taskDisplayId(task)}` : ''}.`,
          'Record one with: harn decision add "TEXT" --why "TEXT"',
        ],
  );
}
