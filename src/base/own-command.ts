import { cliScript, findOnPath } from './installation.ts';
import { codeSpan, shellWord } from './text/quote.ts';

/**
 * A command of ours for an agent to run, as a code span. A plugin puts no `harn` on PATH, so there it names this
 * copy in full. It is not for text that Git can see.
 */
export function ownCommand(args: string): string {
  const program = findOnPath('harn') ? ['harn'] : [process.execPath, cliScript()];
  return codeSpan([...program.map(shellWord), args].join(' '));
}
