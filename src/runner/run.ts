import { writeSync } from 'node:fs';
import type { HookName } from '#adapters/events';
import { isDisabled, parseArguments } from './arguments.ts';
import { runSafely } from './boundary.ts';
import type { HookContext, Reactions } from './context.ts';
import { handleCall } from './handle.ts';
import { limitsOf } from './limits.ts';
import { watchServer } from './server-watch.ts';
import { readPayload } from './stdin.ts';

/** A hook as a process of its own: read the payload, handle it, print the reply and exit 0. */
export function runHook(hook: HookName, reactions: Partial<Reactions>): void {
  if (isDisabled()) return;
  void runSafely(hook, async (log) => {
    const payload = await readPayload(limitsOf(hook).stdinMs);
    const flags = parseArguments(process.argv);
    const watch = (context: HookContext): Promise<void> => watchServer(context, flags);
    const call = { ...flags, hook, payload, env: process.env, startedAt: 0, watch };
    const output = await handleCall(call, log, reactions);
    if (output !== undefined) writeSync(1, `${output}\n`);
  });
}
