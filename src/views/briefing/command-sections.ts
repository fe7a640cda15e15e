import type { Fitter } from '#base/text/fit';
import { count } from '#base/text/format';
import { codeSpan, quoteData } from '#base/text/quote';
import { rankChecks } from '#capsule/ranking';
import { otherFailures } from '#session/evidence/standing';
import type { Command } from '#session/work';
import { listSection, type Section } from './section.ts';

const UNKNOWN_BECAUSE: Record<NonNullable<Command['unknown_because']>, string> = {
  no_exit_code: 'the host gave no exit code',
  exit_code_hidden: 'a pipe or a later command hid the exit code',
  interrupted: 'it did not finish',
  partly_passed: 'it failed, but part of it has passed since',
};

export function checksSection(commands: Command[]): Fitter<Section> {
  const ranked = rankChecks(commands.filter(({ kind }) => kind === 'check'));
  return listSection({
    heading: 'Checks (the latest run of each)',
    items: ranked,
    ranked,
    render: renderCheck,
    noun: 'check',
  });
}

export function effectsSection(commands: Command[], alreadyOmitted?: number): Fitter<Section> {
  const items = commands.filter(({ kind }) => kind === 'effect' || kind === 'background');
  return listSection({
    heading: 'Commands with lasting effects',
    items,
    render: renderEffect,
    noun: 'command',
    alreadyOmitted,
  });
}

export function otherFailuresSection(commands: Command[]): Fitter<Section> {
  return listSection({
    heading: 'Other commands that failed (the latest few)',
    items: otherFailures(commands),
    render: (failure) => `- ${codeSpan(failure.command)}${exitNote(failure)}`,
    noun: 'failed command',
  });
}

export function renderCheck(check: Command): string {
  const edits = check.edited_since
    ? `${check.outcome === 'passed' ? 'but ' : ''}${count(check.edited_since, 'file was', 'files were')} edited afterwards`
    : 'no edits recorded since';
  const verdict = { passed: 'passed', failed: 'FAILED', unknown: 'outcome unknown:' }[check.outcome];
  return withOutput(`- ${verdict} ${codeSpan(check.command)}${exitNote(check)}, ${edits}`, check);
}

export function renderEffect(effect: Command): string {
  if (effect.kind === 'background') return `- started in the background: ${codeSpan(effect.command)}`;
  const verdict = {
    passed: 'already done',
    failed: 'failed, perhaps part way',
    unknown: 'already run, outcome unknown',
  }[effect.outcome];
  return withOutput(`- ${verdict}: ${codeSpan(effect.command)}${exitNote(effect)}`, effect);
}

function exitNote({ kind, command, outcome, exit_code, unknown_because }: Command): string {
  if (outcome === 'failed') {
    const doubt = kind === 'check' && isChain(command) ? '; which step failed is not known' : '';
    return ` (exit ${exit_code}${doubt})`;
  }
  return unknown_because ? ` (${UNKNOWN_BECAUSE[unknown_because]})` : '';
}

/** Its steps share one exit code. A leading `cd` is not worth doubting. */
function isChain(command: string): boolean {
  return command.includes('&&', command.startsWith('cd ') ? command.indexOf('&&') + 1 : 0);
}

function withOutput(line: string, { output }: Command): string {
  return output.length > 0 ? `${line}\n${quoteData(output.join('\n'), '  ')}` : line;
}
