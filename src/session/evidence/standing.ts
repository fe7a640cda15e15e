import { covers, toolOf } from './coverage.ts';
import type { Command, Effect } from './schema.ts';

const MAX_OTHER_FAILURES = 3;

/** The latest few failures among commands that are neither checks nor lasting, oldest first. */
export function otherFailures(commands: Command[]): Command[] {
  return commands
    .filter(
      ({ kind, outcome, did_not_run, only_looks }) =>
        kind === 'other' && (outcome === 'failed' || did_not_run) && !only_looks,
    )
    .slice(-MAX_OTHER_FAILURES);
}

/** The commands that still stand once a later one has run, with what is left of that one last. */
export function standingAfter(commands: Command[], later: Command): Command[] {
  if (later.effects) return afterEffects(commands, later);
  if (later.kind === 'check') return afterCheck(commands, later);
  // A server that is started again with other settings takes the place of the first.
  const bare = (command: string): string => command.replace(/^(?:\w+=\S* +)+| 2>&1/g, '');
  const isSameCommand = ({ command }: Command): boolean =>
    later.kind === 'background' ? bare(command) === bare(later.command) : command === later.command;
  const isReplaced = (earlier: Command): boolean => {
    const hadResult = later.kind === 'effect' && earlier.outcome !== 'failed';
    const isSame = earlier.outcome === later.outcome && earlier.output.join() === later.output.join();
    return earlier.kind === later.kind && isSameCommand(earlier) && (!hadResult || isSame);
  };
  return [...commands.filter((earlier) => !isReplaced(earlier)), later];
}

/** A check's later run replaces its earlier one, and a pass also settles narrower runs. */
function afterCheck(commands: Command[], run: Command): Command[] {
  // A pipe may cut off the line in which a task names its command, so an earlier run of the task speaks for it.
  const includes =
    run.includes ?? commands.findLast(({ checks }) => checks.join() === run.checks.join())?.includes;
  const later = includes ? { ...run, includes } : run;
  const passed = later.outcome === 'passed' ? [...later.checks, ...(includes ?? [])] : [];
  const remaining = commands.flatMap((earlier): Command[] => {
    if (earlier.kind !== 'check' || (later.did_not_run && !earlier.did_not_run)) return [earlier];
    // A check that could not start is settled by any later run of its tool, such as a retry in the right folder.
    const name = (key: string): string => (earlier.did_not_run ? toolOf(key) : key);
    const checks = earlier.checks.filter(
      (key) =>
        !later.checks.map(name).includes(name(key)) &&
        !passed.some((wider) => covers(name(wider), name(key))),
    );
    if (checks.length === 0) return [];
    // Which check of the line failed is not known: it may be the one that has now passed.
    const isInDoubt =
      earlier.outcome === 'failed' && passed.length > 0 && checks.length < earlier.checks.length;
    return [
      { ...earlier, checks, ...(isInDoubt && { outcome: 'unknown', unknown_because: 'partly_passed' }) },
    ];
  });
  return [...remaining, later];
}

/** Merges repeats, and drops what was taken back along with the act of taking it back. */
function afterEffects(commands: Command[], later: Command): Command[] {
  let standing = commands.flatMap((command) =>
    (command.effects ?? []).map((effect) => ({ command, effect })),
  );
  for (const effect of later.effects ?? []) {
    const hasPassed = effect.outcome === 'passed';
    const target = hasPassed && standing.findLast((each) => isUndoneBy(each.effect, effect));
    const repeated = standing.find(
      ({ effect: { key, outcome } }) => key === effect.key && outcome === effect.outcome,
    );
    const isSettled = ({ key, outcome }: Effect): boolean =>
      hasPassed && (outcome === 'failed' ? kindOf(key) === kindOf(effect.key) : key === effect.key);
    standing = standing.filter((each) => each !== target && each !== repeated && !isSettled(each.effect));
    if (effect.did === '' || (target && !effect.replaces)) continue;
    const isCounted =
      repeated &&
      effect.harm === 3 &&
      repeated.effect.did === effect.did &&
      !effect.undoes &&
      !repeated.effect.undoes;
    const times = isCounted ? (repeated.effect.times ?? 1) + (effect.times ?? 1) : effect.times;
    standing.push({ command: later, effect: { ...effect, ...(times && { times }) } });
  }
  return [...commands, later].flatMap((command) => {
    if (!command.effects) return command;
    const effects = standing.filter((each) => each.command === command).map(({ effect }) => effect);
    return effects.length > 0 ? { ...command, effects } : [];
  });
}

/** A key that ends in a space stands for the latest of all that start with it. */
function isUndoneBy({ key }: Effect, { undoes }: Effect): boolean {
  return undoes?.endsWith(' ') ? key.startsWith(undoes) : key === undoes;
}

function kindOf(key: string): string {
  return key.split(' ', 1).join();
}

/** What would do most harm if it were repeated comes first. The latest of each kind moves up, so that no flood hides it. */
export function rankByHarm(commands: Command[]): Command[] {
  const seen = new Set<string>();
  const scored = commands.toReversed().map((item) => {
    const scores = item.effects?.map(({ key, harm, outcome }) => {
      const isFirst = !seen.has(kindOf(key));
      seen.add(kindOf(key));
      return (outcome === 'failed' ? 1 : harm) + (isFirst ? 1.5 : 0);
    });
    return { item, score: Math.max(0, ...(scores ?? [2])) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}
