import path from 'node:path';
import type { HookName, WiredEvent } from '#adapters/events';
import type { Origin, Source } from '#adapters/hook-file';
import type { WantedHook } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { LAUNCHER } from '#adapters/plugin';
import { HOOK_KEY, SERVER_NAME } from '#adapters/served';
import { pinnedNode } from '#base/edits/our-command';
import { findOnPath, hookScript, isExecutable } from '#base/installation';
import { isInsideProject, type Location } from '#base/project/locate';
import { shellQuote } from '#base/text/quote';
import { limitsOf, SERVED_LIMITS, UNAWAITED_TIMEOUT_SECONDS } from '#runner/limits';

/** Each spares work at start-up, and has been in every Node since 10. */
export const NODE_FLAGS = '--v8-pool-size=1 --no-warnings --preserve-symlinks-main';

/**
 * Shell text that runs one of our scripts. It holds no version, since a host's trust can be a hash of it.
 * It prefers the pinned Node and falls back to PATH. Extra certificates would triple Node's start-up,
 * and NODE_OPTIONS can load code from the workspace.
 */
export function nodeCommand(node: string, script: string, args: string, prefix: '' | 'exec ' = ''): string {
  return [
    'unset NODE_OPTIONS NODE_EXTRA_CA_CERTS',
    `harn_node=${shellQuote(node)}`,
    '[ -x "$harn_node" ] || harn_node=node',
    `${prefix}"$harn_node" ${NODE_FLAGS} ${shellQuote(script)} ${args}`,
  ].join('; ');
}

/**
 * Shell lines that put in `harn_path` the folders of PATH outside the checkout, which is `top`, so that no harn, node or
 * git comes from there. They spell no `${` and no `$PATH`, which hosts would fill in before the shell sees them.
 */
export const SAFE_PATH_LINES = [
  'unset NODE_OPTIONS NODE_EXTRA_CA_CERTS',
  'harn_path=/dev/null; eval "all=\\$"PATH; top=.; IFS=:; set -f',
  'last() { [ "$1" -ef / ] || [ ! -d "$1" ]; }',
  'until [ -e $top/.git ] || last $top; do top=$top/..; done; last $top && top=.',
  'for bin in $all; do up=$bin',
  'until last "$up" || [ "$up" -ef $top ]; do up=$up/..; done',
  '[ "$up" -ef / ] && harn_path=$harn_path:$bin; done',
];

/** A script for `/bin/sh -c` that runs `harn` from those folders with its own arguments, or else does nothing. */
export const PORTABLE_SCRIPT = [
  ...SAFE_PATH_LINES,
  'PATH=$harn_path; ! command -v harn >/dev/null || exec harn "$@"',
].join('; ');

/** An older harn on PATH may not know the command, and must not say so at every event. */
export function portableCommand(args: string): string {
  return `/bin/sh -c ${shellQuote(PORTABLE_SCRIPT)} harn ${args} 2>/dev/null`;
}

/** Where a host's entries stand, and how they reach harn. */
export interface WiringForm {
  source: Source;
  /** The commands find harn on PATH. */
  isPortable: boolean;
  /** The frequent events go to the MCP server. */
  isServed: boolean;
}

/** The text of a host's hook file, with our hooks in it and up to date. */
export function withHooks(
  text: string | undefined,
  file: string,
  host: Host,
  { source, isPortable, isServed }: WiringForm,
  location: Location,
): string {
  const wanted = host.events.map((event) => ({
    ...event,
    timeoutSeconds: limitsOf(event.hook).timeoutSeconds,
    command: (installed: string | undefined) =>
      isPortable
        ? `${portableCommand(`hook ${event.hook} ${hookFlags(host, event.hook, source)}`)} || true`
        : hookCommand(host, event.hook, source, nodeToPin(location, installed, hookScript(event.hook))),
    served: isServed ? servedHook(host, event, source) : undefined,
  }));
  return host.wiring.install(text, file, wanted);
}

/** The plugin's hooks. `root` is a shell word for the plugin's folder. */
export function pluginHooks(host: Host, root: string): WantedHook[] {
  const start = `/bin/sh ${root}/${LAUNCHER} hook`;
  return host.events.map((event) => ({
    ...event,
    timeoutSeconds: limitsOf(event.hook).timeoutSeconds,
    command: () => `${start} ${event.hook} ${hookFlags(host, event.hook, 'plugin')} || true`,
    served: servedHook(host, event, 'plugin'),
  }));
}

export function hookCommand(host: Host, hook: HookName, source: Source, node: string): string {
  return `${nodeCommand(node, hookScript(hook), hookFlags(host, hook, source))} || true`;
}

function servedHook(host: Host, { name, hook, async }: WiredEvent, source: Origin): WantedHook['served'] {
  const passed = host.served?.fieldsByEvent[name]?.map((field) => [field, `\${${field}}`]);
  if (!passed) return undefined;
  const input = { [HOOK_KEY]: `${hook} ${hookFlags(host, hook, source)}`, ...Object.fromEntries(passed) };
  const timeoutSeconds = async ? UNAWAITED_TIMEOUT_SECONDS : SERVED_LIMITS.timeoutSeconds;
  const server = (source === 'plugin' && host.plugin?.serverName) || SERVER_NAME;
  return { server, input, timeoutSeconds };
}

function hookFlags(host: Host, hook: HookName, source: Origin): string {
  const args = [`--adapter ${host.id}`];
  if (source !== 'project') args.push(source === 'user' ? '--global' : `--${source}`);
  if (source === 'plugin' && host.served) args.push('--served');
  // Knowing the host's process tells a killed session from a quiet one. Where there is a /proc, `ps` is slow.
  if (hook === 'session-start' && host.processName !== undefined)
    args.push('--parent "$PPID $({ cat /proc/$PPID/comm || ps -o comm= -p $PPID; } 2>/dev/null)"');
  return args.join(' ');
}

/** The Node of an installed command, for as long as that command can run, so that its entry does not change. */
export function nodeToPin(location: Location, installedCommand: string | undefined, script: string): string {
  const pinned = installedCommand?.includes(shellQuote(script)) ? pinnedNode(installedCommand) : undefined;
  const canRun = pinned && (isExecutable(pinned) || findOnPath('node'));
  return canRun && isTrustedNode(location, pinned) ? pinned : process.execPath;
}

/** An entry may have come with a clone, and its pin could name any program. */
function isTrustedNode(location: Location, node: string): boolean {
  return (
    path.isAbsolute(node) &&
    /^node(?:js)?[\d.-]*$/.test(path.basename(node)) &&
    !isInsideProject(location, node)
  );
}
