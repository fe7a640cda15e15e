import { withoutDoubtfulArguments } from '#base/privacy/doubtful-arguments';
import type { Work } from '../work.ts';

/** The work with its commands as a file that Git can see may show them. */
export function withCommandsForGit(work: Work): Work {
  const commands = work.commands.map((entry) => ({
    ...entry,
    command: withoutDoubtfulArguments(entry.command),
    checks: entry.checks.map(withoutDoubtfulArguments),
    ...(entry.effects && {
      effects: entry.effects.map((effect) => ({
        ...effect,
        key: inCodeSpan(effect.key),
        what: inCodeSpan(effect.what),
      })),
    }),
  }));
  return { ...work, commands };
}

function inCodeSpan(text: string): string {
  return text.replace(/(?<=`)[^`].*[^`](?=`)/, withoutDoubtfulArguments);
}
