import { clip } from '#base/text/clip';
import { quoteInline, quoteName } from '#base/text/quote';
import { flagValue, operands } from '../programs.ts';
import { type Act, type Deed, firstLine, HARM, ran, shownBy } from './deed.ts';

/** `nth` counts the earlier steps of the line that ran the same subcommand. */
type Describe = (args: string[], act: Act, nth: number) => Deed[];

const COMPLAINT = /^(?:fatal|error): /m;
const MAX_SUBJECT_BYTES = 100;
/** The key of a merge, rebase or the like that stopped part way. */
const UNFINISHED = 'unfinished';
const FINISHES: Deed = { key: UNFINISHED, did: '', what: '', harm: HARM.none };

const SUBCOMMANDS: Record<string, Describe> = {
  commit,
  push,
  stash,
  reset,
  merge: combine('merged'),
  rebase: combine('rebased onto'),
  'cherry-pick': combine('cherry-picked'),
  revert: combine('reverted'),
  checkout: (args, act) => newBranch(flagValue(args, /^(?:-[bB]|--orphan)$/), act),
  switch: (args, act) => newBranch(flagValue(args, /^(?:-[cC]|--create|--orphan)$/), act),
  branch: (args, act) =>
    args.includes('-f') || args.includes('--force')
      ? [ran(act, 'branch', HARM.little)]
      : named('branch', args, act, /^(?:-t|--(?:no-)?track)$/),
  tag: (args, act) => named('tag', args, act, /^(?:-[afsmFu]+|--(?:annotate|force|sign|message.*))$/),
  worktree,
};

/** The subcommand and its arguments, past Git's own options. */
export function gitSubcommand(args: string[]): string[] {
  const start = args.findIndex(
    (arg, index) => !arg.startsWith('-') && !/^-[Cc]$/.test(args[index - 1] ?? ''),
  );
  return start < 0 ? [] : args.slice(start);
}

export function gitDeeds(act: Act, nth: number): Deed[] {
  const [name = '', ...args] = gitSubcommand(act.args);
  const deeds = Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name]?.(args, act, nth) : undefined;
  return (deeds ?? []).map((deed) => ({ ...deed, isLocal: true }));
}

function commit(args: string[], { output, step }: Act, nth: number): Deed[] {
  const made = [...output().matchAll(/^\[[^\n\]]{1,300} ([0-9a-f]{7,40})\] (.*)$/gm)][nth];
  const message = flagValue(args, /^(?:-[a-z]{0,4}m|--message)$/) ?? step.input ?? '';
  const subject = clip(made?.[2] ?? firstLine(message).replace(/^\$.*/, ''), MAX_SUBJECT_BYTES);
  // A quiet commit is often followed by `git log --oneline`.
  const logged =
    subject && [...output().matchAll(/^([0-9a-f]{7,40}) (.*)$/gm)].find((line) => line[2] === subject)?.[1];
  const isAmend = args.includes('--amend');
  const refusal =
    /^(?:nothing (?:added )?to commit|no changes added|fatal: |husky - .* failed|Aborting commit)/m;
  const deed: Deed = {
    key: `commit ${made?.[1] ?? subject}`,
    did: isAmend ? 'amended the last commit, now' : 'committed',
    what: subject && quoteInline(subject),
    harm: HARM.some,
    commit: made?.[1] ?? (logged || undefined),
    shown: made
      ? 'passed'
      : (shownBy(output(), step.pipedTo && /^ \d+ files? changed/m, refusal) ??
        (logged ? 'passed' : undefined)),
    ...(isAmend && { undoes: 'commit ', replaces: true }),
  };
  return [{ ...FINISHES, shown: deed.shown }, deed];
}

function push(args: string[], act: Act): Deed[] {
  if (args.some((arg) => /^-[a-z]{0,3}n[a-z]{0,3}$/.test(arg))) return [];
  const output = act.output();
  const [remote, ...given] = operands(args, /^(?:-o|--push-option)$/);
  const updated = [
    ...output.matchAll(/^ ?[ +*-]? ?(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\[new \w+\]) +\S+ -> (\S+)/gm),
  ];
  const refs =
    updated.length > 0 ? updated.map(([, ref = '']) => ref) : given.map((ref) => ref.replace(/^\+|^.+:/, ''));
  const refusal = /^ ?! \[|^error: (?:failed to push|src refspec)|^fatal: /m;
  const isIdle = updated.length === 0 && /^Everything up-to-date/m.test(output);
  const shown = isIdle
    ? 'idle'
    : updated.length > 0 && !/^ ?! \[/m.test(output)
      ? 'passed'
      : shownBy(output, /^ ?- \[deleted\]/m, refusal);
  const isForced =
    /\(forced update\)/.test(output) ||
    (updated.length === 0 && args.some((arg) => /^(?:-f|--force)/.test(arg)));
  const deletes = args.includes('--delete') || args.includes('-d');
  if (refs.length === 0) return [ran(act, 'push', HARM.some, { shown })];
  return refs.slice(0, 5).map((ref) => {
    const name = quoteName(ref.replace(/^:/, ''));
    const base = { key: `push ${name}`, harm: HARM.some, shown };
    return deletes || ref.startsWith(':')
      ? { ...base, did: 'deleted', what: `${name} from ${quoteName(remote ?? 'the remote')}` }
      : {
          ...base,
          did: isForced ? 'force-pushed' : 'pushed',
          what: remote ? `${name} to ${quoteName(remote)}` : name,
        };
  });
}

function stash(args: string[], act: Act): Deed[] {
  const [action = 'push', entry = '0'] = /^-/.test(args[0] ?? '') ? [] : operands(args);
  const takesBack = { key: 'stash', did: '', what: '', harm: HARM.none, undoes: 'stash ' };
  if (action === 'pop' || action === 'drop') {
    const shown = shownBy(act.output(), /^Dropped /m, /^The stash entry is kept|^No stash entries/m);
    return /^(?:stash@\{)?0\}?$/.test(entry) ? [{ ...takesBack, shown }] : [];
  }
  if (action !== 'push' && action !== 'save') return [];
  const saved = /^Saved working directory and index state (.*)/m.exec(act.output())?.[1];
  const message = flagValue(args, /^(?:-[a-z]?m|--message)$/);
  const isIdle = !saved && /^No local changes to save/m.test(act.output());
  return [
    {
      key: `stash ${saved ?? message ?? ''}`,
      did: 'stashed',
      what: `uncommitted work${message ? ` as ${quoteInline(clip(message, MAX_SUBJECT_BYTES))}` : ''}`,
      // An agent that forgets a stash loses the work in it.
      harm: HARM.much,
      shown: saved ? 'passed' : isIdle ? 'idle' : shownBy(act.output(), undefined, COMPLAINT),
    },
  ];
}

function reset(args: string[], act: Act): Deed[] {
  const back = /^(?:HEAD|@)(?:~(\d?)|(\^+))$/.exec(args.includes('--') ? '' : (operands(args)[0] ?? ''));
  if (!back && !args.includes('--hard')) return [];
  const shown = shownBy(act.output(), /^(?:HEAD is now at|Unstaged changes after reset)/m, COMPLAINT);
  const undone = back ? (back[2]?.length ?? Number(back[1] || 1)) : 0;
  const takeBack: Deed = { key: 'reset', did: '', what: '', harm: HARM.none, undoes: 'commit ', shown };
  return [...Array.from({ length: undone }, () => takeBack), ran(act, 'reset', HARM.some, { shown })];
}

function combine(did: string): Describe {
  return (args, act) => {
    const done = /^(?:Successfully rebased|Merge made by|Fast-forward|\[[^\n\]]{1,300} [0-9a-f]{7,40}\] )/m;
    const output = act.output();
    const isIdle = /^(?:Already up.to.date|Current branch \S+ is up to date)/m.test(output);
    const shown = isIdle ? 'idle' : shownBy(output, done, /^(?:CONFLICT |fatal: |error: )/m);
    const ends = args.some((arg) => /^--(?:abort|quit)$/.test(arg));
    if (ends) return [{ ...FINISHES, shown: shown ?? 'passed' }];
    if (shown === 'failed') return [{ ...ran(act, UNFINISHED, HARM.little, { shown }), key: UNFINISHED }];
    const target = flagValue(args, /^--onto$/) ?? operands(args, /^-[mXs]$/)[0];
    if (!target) return [{ ...FINISHES, shown }, ran(act, 'history', HARM.little, { shown })];
    const what = quoteName(target);
    return [
      { ...FINISHES, shown },
      { key: `history ${did} ${what}`, did, what, harm: HARM.some, shown },
    ];
  };
}

function newBranch(name: string | undefined, { output }: Act): Deed[] {
  if (!name) return [];
  const shown = shownBy(
    output(),
    /^Switched to a new branch/m,
    /^fatal: .*(?:already exists|not a valid|not a commit)/m,
  );
  return [{ key: `branch ${name}`, did: 'created branch', what: quoteName(name), harm: HARM.some, shown }];
}

/** Branches and tags. With a flag other than those in `creates`, these list or configure. */
function named(kind: string, args: string[], { output }: Act, creates: RegExp): Deed[] {
  const names = operands(args, /^(?:-[a-z]{0,3}[mFu]|--message)$/);
  const flags = args.filter((arg) => arg.startsWith('-'));
  const deed = (name: string, did: string): Deed => ({
    key: `${kind} ${name}`,
    did: `${did} ${kind}`,
    what: quoteName(name),
    harm: HARM.little,
  });
  if (flags.some((flag) => /^(?:-[dD]|--delete)$/.test(flag))) {
    return names.slice(0, 10).map((name) => {
      const isShown =
        output().includes(`Deleted branch ${name} `) || output().includes(`Deleted tag '${name}'`);
      const shown = isShown ? 'passed' : shownBy(output(), undefined, COMPLAINT);
      return { ...deed(name, 'deleted'), undoes: `${kind} ${name}`, shown };
    });
  }
  if (kind === 'branch' && /^-[mM]$/.test(args[0] ?? '') && args[1]) {
    const [from, to = from] = args.slice(1) as [string, string?];
    const shown = shownBy(output(), undefined, COMPLAINT);
    return [
      {
        ...deed(to, 'renamed a'),
        did: 'renamed a branch to',
        undoes: `branch ${from}`,
        replaces: true,
        shown,
      },
    ];
  }
  if (!names[0] || !flags.every((flag) => creates.test(flag))) return [];
  return [{ ...deed(names[0], 'created'), shown: shownBy(output(), undefined, COMPLAINT) }];
}

function worktree(args: string[], { output }: Act): Deed[] {
  const [action, folder] = operands(args, /^(?:-[bB]|--reason)$/);
  if (!folder || (action !== 'add' && action !== 'remove')) return [];
  const branch = flagValue(args, /^-[bB]$/);
  const key = `worktree ${folder.replace(/\/$/, '').split('/').at(-1)}`;
  const what = quoteName(folder) + (branch ? ` on the new branch ${quoteName(branch)}` : '');
  const shown = shownBy(output(), action === 'add' ? /^HEAD is now at/m : undefined, COMPLAINT);
  const did = action === 'add' ? { did: 'added worktree' } : { did: 'removed worktree', undoes: key };
  return [{ key, what, harm: HARM.some, shown, ...did }];
}
