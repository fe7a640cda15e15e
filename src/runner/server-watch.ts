import { hookSettingsFile } from '#adapters/hook-file';
import { HOOK_KEY } from '#adapters/served';
import { readRegularFile } from '#base/store/files';
import type { HookArguments } from './arguments.ts';
import type { HookContext } from './context.ts';

/** Notices an MCP server that is missing a session's tool calls. Wirings without one load none of that code. */
export async function watchServer(
  context: HookContext,
  { source, expectsServer }: HookArguments,
): Promise<void> {
  const { project, files, adapter, event } = context;
  const isWired = (): boolean =>
    expectsServer ||
    (source !== 'plugin' &&
      Boolean(
        readRegularFile(hookSettingsFile(adapter, source, project), { followLinks: true })?.includes(
          HOOK_KEY,
        ),
      ));
  if (project.store.stat(files.server) || (event.detail.type === 'prompt' && isWired()))
    await (await import('./server-contact.ts')).checkServer(context, isWired);
}
