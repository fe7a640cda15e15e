import type { Adapter } from '#adapters/adapter';
import type { Origin, Scope } from '#adapters/hook-file';
import { findAdapter } from '#adapters/index';
import { HarnError } from '#base/errors';

export interface HookArguments {
  adapter: Adapter;
  scope: Scope;
  source: Origin;
  /** The hook's parent process, if it is the host. */
  hostPid: number | undefined;
  /** Tool calls are wired to the MCP server, somewhere other than the host's usual hook file. */
  expectsServer: boolean;
}

/** Flags that it does not know are ignored, so that an entry installed by any release runs. */
export function parseArguments(argv: string[]): HookArguments {
  const value = (flag: string): string | undefined =>
    argv.includes(flag) ? argv[argv.indexOf(flag) + 1] : undefined;
  const adapter = findAdapter(value('--adapter'));
  if (!adapter) throw new HarnError('unknown_adapter', 'the hook was started without a known --adapter');
  const [, pid, program = ''] = /^(\d+) (.*)$/.exec(value('--parent') ?? '') ?? [];
  const { processName } = adapter;
  const isHost =
    processName !== undefined && program.slice(program.lastIndexOf('/') + 1).startsWith(processName);
  const isPlugin = argv.includes('--plugin');
  const scope = isPlugin || argv.includes('--global') ? 'user' : 'project';
  return {
    adapter,
    scope,
    source: isPlugin ? 'plugin' : argv.includes('--team') ? 'team' : scope,
    expectsServer: argv.includes('--served'),
    hostPid: isHost ? Number(pid) : undefined,
  };
}

export function isDisabled(): boolean {
  return !['', '0', 'false'].includes(process.env.HARN_DISABLE ?? '');
}
