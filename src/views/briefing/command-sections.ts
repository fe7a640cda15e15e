import type { Fitter } from '#base/text/fit';
import { count } from '#base/text/format';
import { codeSpan, oneLine, quoteData, quoteName } from '#base/text/quote';
import { rankChecks } from '#capsule/ranking';
import { splitKey } from '#session/evidence/coverage';
import type { Effect } from '#session/evidence/schema';
import { otherFailures, rankByHarm } from '#session/evidence/standing';
import type { Command } from '#session/work';
import { listSection, type Section } from './section.ts';

const UNKNOWN_BECAUSE: Record<NonNullable<Command['unknown_because']>, string> = {
  no_exit_code: 'the host gave no exit code',
  exit_code_hidden: 'a pipe or another command hid the exit code',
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
    heading: 'Already done',
    items,
    ranked: rankByHarm(items),
    render: renderEffect,
    noun: 'command',
    alreadyOmitted,
  });
}

export function otherFailuresSection(commands: Command[]): Fitter<Section> {
  return listSection({
    heading: 'Other commands that failed (the latest few)',
    items: otherFailures(commands),
    render: (failure) =>
      `- ${codeSpan(failure.command)}${failure.did_not_run ? ' (did not run)' : howKnown(failure)}`,
    noun: 'failed command',
  });
}

export function renderCheck(check: Command): string {
  const { outcome, did_not_run, command, checks } = check;
  const verdict = did_not_run
    ? 'did not run:'
    : { passed: 'passed', failed: 'FAILED', unknown: 'outcome unknown:' }[outcome];
  const [folder] = splitKey(checks[0] ?? '');
  const place = folder && !/\b(?:cd|pushd) /.test(command) ? ` in ${quoteName(`${folder}/`)}` : '';
  const age = ageOf(check);
  return withOutput(`- ${verdict} ${codeSpan(command)}${place}${howKnown(check)}${age && `; ${age}`}`, check);
}

/** Without `since` the record is a capsule's own, which knows only of some changes. */
function ageOf({ since, edited_since = 0 }: Command): string {
  const paths = since?.paths ?? [];
  const names = paths.map(quoteName).join(', ');
  if (edited_since > 0) {
    const list = names && ` (${names}${paths.length < edited_since ? ', …' : ''})`;
    return `${count(edited_since, 'file has', 'files have')} changed since${list}`;
  }
  switch (since?.state) {
    case 'changed':
      return `${names || 'a folder'} has changed since (a file was added or removed)`;
    case 'unchanged':
      return since.head_moved
        ? 'HEAD has moved since, but the files are the same'
        : 'nothing has changed since';
    case 'unknown':
      return `whether it still holds is not known${since.reason ? ` (${oneLine(since.reason)})` : ''}`;
    default:
      return '';
  }
}

export function renderEffect(record: Command): string {
  const { kind, command, outcome, effects } = record;
  if (kind === 'background') return `- started in the background, result not known: ${codeSpan(command)}`;
  // An earlier release recorded only the command.
  const all = effects ?? [{ key: '', did: 'ran', what: codeSpan(command), harm: 0, outcome }];
  const phrases = all.map((effect, index) => {
    const isListed = effect.outcome === 'passed' && all[index - 1]?.did === effect.did && !effect.commit;
    return index === 0 ? describe(effect) : isListed ? `, ${oneLine(effect.what)}` : `; ${describe(effect)}`;
  });
  const line = `- ${phrases.join('')}`;
  return !effects || all.some((effect) => effect.outcome === 'failed') ? withOutput(line, record) : line;
}

function describe({ key, did, what, outcome, times, commit, now_in }: Effect): string {
  if (outcome === 'failed')
    return `failed${/^(?:push|commit|branch|tag|stash|worktree) /.test(key) ? '' : ', perhaps part way'}: ${oneLine(what)}`;
  if (outcome === 'unknown')
    return `outcome unknown: ${oneLine(what)}${now_in ? `, with work in ${now_in}` : ''}`;
  const done = oneLine([did, commit, what].filter(Boolean).join(' '));
  if (key.startsWith('stash ')) return `${done}, ${now_in ? `still in ${now_in}` : 'see `git stash list`'}`;
  return times && times > 1 ? `${done} (${times} times)` : done;
}

function howKnown({
  kind,
  outcome,
  exit_code,
  unknown_because,
  from_output,
  step_in_doubt,
  command,
}: Command): string {
  if (outcome === 'unknown') return unknown_because ? ` (${UNKNOWN_BECAUSE[unknown_because]})` : '';
  const source = from_output ? 'from its output' : outcome === 'failed' && `exit ${exit_code}`;
  // An earlier release did not record which step failed.
  const isInDoubt =
    outcome === 'failed' &&
    kind === 'check' &&
    (step_in_doubt ?? /&&/.test(command.replace(/^cd \S+ &&/, '')));
  return source ? ` (${source}${isInDoubt ? '; which step failed is not known' : ''})` : '';
}

function withOutput(line: string, { output }: Command): string {
  return output.length > 0 ? `${line}\n${quoteData(output.join('\n'), '  ')}` : line;
}
