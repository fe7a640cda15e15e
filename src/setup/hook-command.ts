import path from 'node:path';
import type { HookName } from '#adapters/events';
import type { Scope } from '#adapters/hook-file';
import type { Host } from '#adapters/index';
import { pinnedNode } from '#base/edits/our-command';
import { isInsideProject, type Location } from '#base/project/locate';
import { shellQuote } from '#base/text/quote';
import { limitsOf } from '#runner/limits';
import { findOnPath, hookScript, isExecutable } from './installation.ts';

/** Each spares work at start-up, and has been in every Node since 10. */
const NODE_FLAGS = '--v8-pool-size=1 --no-warnings --preserve-symlinks-main';

/**
 * Shell text that runs one of our scripts. It holds no version, since a host's trust can be a hash of it.
 * It prefers the pinned Node and falls back to PATH. Extra certificates would triple Node's start-up,
 * and NODE_OPTIONS can load code from the workspace.
 */
export function nodeCommand(node: string, script: string, args: string): string {
  return [
    'unset NODE_OPTIONS NODE_EXTRA_CA_CERTS',
    `harn_node=${shellQuote(node)}`,
    '[ -x "$harn_node" ] || harn_node=node',
    `"$harn_node" ${NODE_FLAGS} ${shellQuote(script)} ${args}`,
  ].join('; ');
}

/** The text of a host's hook file, with our hooks in it and up to date. */
export function withHooks(
  text: string | undefined,
  file: string,
  host: Host,
  scope: Scope,
  location: Location,
): string {
  const wanted = host.events.map((event) => ({
    ...event,
    timeoutSeconds: limitsOf(event.hook).timeoutSeconds,
    command: (installed: string | undefined) =>
      hookCommand(host, event.hook, scope, nodeToPin(location, installed, hookScript(event.hook))),
  }));
  return host.wiring.install(text, file, wanted);
}

export function hookCommand(host: Host, hook: HookName, scope: Scope, node: string): string {
  const args = [`--adapter ${host.id}`];
  if (scope === 'user') args.push('--global');
  // Knowing the host's process tells a killed session from a quiet one. Where there is a /proc, `ps` is slow.
  if (hook === 'session-start' && host.processName)
    args.push('--parent "$PPID $({ cat /proc/$PPID/comm || ps -o comm= -p $PPID; } 2>/dev/null)"');
  return `${nodeCommand(node, hookScript(hook), args.join(' '))} || true`;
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
