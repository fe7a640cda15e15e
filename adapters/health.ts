import type { Adapter, Environment, WiredEvent } from './adapter.ts';
import { claudeCodeHealth } from './claude-code/health.ts';
import { codexHealth } from './codex/health.ts';
import type { Fields } from './payload.ts';

/** What `harn doctor` needs to know about a host. Like `Extras`, it is kept out of what every hook loads. */
export interface Health {
  /** Other settings, relative to the checkout, whose hooks the host adds to those of `wiring.projectFile`. */
  otherProjectFiles?: readonly string[];
  /** What in the host's own settings keeps wired hooks from running, or shows that nothing does. Only reads. */
  inspect?(site: Site): Promise<Finding[]>;
}

export interface Site {
  home: string;
  env: Environment;
  /** The main checkout, then this worktree. */
  checkouts: string[];
  /** The host's hook settings that exist, the one that wins first. */
  files: { file: string; settings: Fields; scope: 'project' | 'user'; hooks: PlacedHook[] }[];
  /** A text file, or undefined if there is none. */
  read(file: string): string | undefined;
}

export interface PlacedHook {
  event: string;
  /** The positions of its entry in the event's list, and of its handler in the entry. */
  position: [number, number];
  /** It has been seen firing since its file last changed. */
  hasFiredSinceEdit: boolean;
}

export interface Finding {
  id: 'approval' | 'host_settings';
  /** `pending` waits for the user, and is normal after `harn init`. */
  status: 'ok' | 'pending' | 'warning' | 'problem';
  message: string;
  remedy?: string;
}

const HEALTH: Record<string, Health> = { 'claude-code': claudeCodeHealth, codex: codexHealth };

export function healthOf({ id }: Adapter): Health {
  return HEALTH[id] ?? {};
}

/** The least that every host's parser takes for the event. */
export function probePayload(
  { name }: WiredEvent,
  session: { id: string; cwd: string; prompt: string },
): Fields {
  return {
    hook_event_name: name,
    session_id: session.id,
    cwd: session.cwd,
    prompt: session.prompt,
    tool_name: 'Probe',
    file_path: 'probe.txt',
    task_id: '1',
    status: 'completed',
  };
}
