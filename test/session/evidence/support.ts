import { commandEvidence } from '../../../src/session/evidence/commands.ts';
import { standingAfter } from '../../../src/session/evidence/standing.ts';
import { renderEffect } from '../../../src/views/briefing/command-sections.ts';

/** For a host that gives no exit code. */
export const NONE = null;

// The tables are too long to send through a process each; `recording.test.ts` uses the built hooks.
export const evidence = (command, exit = 0, output = '', more = {}) =>
  commandEvidence(
    { command, exitCode: exit ?? undefined, output },
    {
      ownChecks: [],
      mayQuote: true,
      isFolder: () => false,
      readOutput: () => output,
      folder: (name) => ({ name, within: name.startsWith('/') ? 'elsewhere' : 'worktree' }),
      ...more,
    },
  );

/** One word for each record of a check. */
export const verdicts = (...run) =>
  evidence(...run)
    .filter(({ kind }) => kind === 'check')
    .map(({ outcome, did_not_run }) => (did_not_run ? 'did not run' : outcome))
    .join();

/** What is left of several runs, each the arguments of `evidence`. */
export const standing = (...runs) => runs.flatMap((run) => evidence(...run)).reduce(standingAfter, []);

export const done = (...runs) =>
  standing(...runs)
    .filter(({ kind }) => kind === 'effect')
    .map((record) => renderEffect({ ...record, output: [] }).slice('- '.length))
    .join('\n');

export const lines = (text) => text.trim().split(/\n\s*/);
