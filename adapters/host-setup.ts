import type { WiredEvent } from './events.ts';
import type { Environment, Fields } from './payload.ts';
import type { PluginConvention } from './plugin.ts';
import type { ServedRoute } from './served.ts';

/** How `init`, `uninstall`, `doctor` and `demo` deal with a host. */
export interface HostSetup {
  /** Programs on PATH, any of which shows that the host is installed. */
  programs: readonly string[];
  /** The host's own folder, which shows the same. By default it is the one that holds the user's hook file. */
  userFolder?: Places['user'];
  wiring: Wiring;
  /** A folder that a linked worktree must have, even empty, before the host looks in the main checkout. */
  worktreeFolder?: string;
  /** Other settings, relative to the checkout, whose hooks the host adds to those of its hook file. */
  otherHookFiles?: readonly string[];
  /** What the user must do or know before the hooks run. */
  notice?: string;
  /** The same for entries that `--team` wrote, and for entries that `init` has changed. */
  teamNotice?: string;
  changeNotice?: string;
  skills: SkillConvention;
  mcp: McpConvention;
  /** For a host that can install harn as a plugin. */
  plugin?: PluginConvention;
  /** For a host that can call a tool of a running MCP server as a hook. */
  served?: ServedRoute;
  /** For a host that also reads another's hook file, by that host's id: what its served entries do here. */
  servedWarnings?: Record<string, string>;
  /** Project settings, relative to the checkout, whose status line ranks between the hook file's and the user's. */
  sharedStatusLineFile?: string;
  /** What in the host's own settings keeps wired hooks from running, or shows that nothing does. Only reads. */
  inspect?(site: Site): Finding[];
  /** Says so if the shell that the host would use cannot run a hook's command. */
  unfitShell?(): string | undefined;
  /** The least that the host's parser takes for an event, for `doctor` to run through the installed command. */
  probePayload(event: WiredEvent, session: { id: string; cwd: string; prompt: string }): Fields;
  demo?(cwd: string): DemoHost;
}

/** Edits the text of a host's hook file, be that settings or a plugin. Undefined is a file that does not exist. */
export interface Wiring {
  install(text: string | undefined, file: string, hooks: WantedHook[]): string;
  remove(text: string, file: string): string | undefined;
  /** Two texts with equal `settings` mean the same to the host. Throws if the host could not load it. */
  read(text: string, file: string): { settings: Fields; hooks: InstalledHook[] };
}

export interface WantedHook extends WiredEvent {
  timeoutSeconds: number;
  /** Given the installed command, it stays the same for as long as that can run. */
  command(installed: string | undefined): string;
  /** Set if the host is to call the MCP server's hook tool instead. */
  served?: { server: string; input: Fields; timeoutSeconds: number };
}

export interface InstalledHook {
  event: string;
  /** For a served hook, the hook's name and flags. */
  command: string;
  isServed?: boolean;
  /** The positions of its entry in the event's list, and of its handler in the entry. */
  position: [number, number];
}

export interface Places {
  /** Relative to the checkout. */
  project: string;
  user(home: string, env: Environment): string;
}

export interface SkillConvention {
  folder: Places;
  /** What the user types before a skill's name. */
  prefix: string;
  /** What the host replaces with the text after the name, if it does that. */
  argumentToken?: string;
  /** Files beside SKILL.md, in YAML, by relative path. */
  companions?: Record<string, string>;
}

export interface McpConvention {
  file: Places;
  format: 'json' | 'toml';
  /** The host takes comments in its JSON. */
  comments?: boolean;
  /** `command` is a list of the program and its arguments, and there is no `args`. */
  hasArgsInCommand?: boolean;
  /** The top-level key that holds the servers. */
  table: string;
  /** The host needs no such key, so that one left empty is removed. */
  isTableOptional?: boolean;
  /** Keys of a server's entry besides `command` and `args`. */
  entry?: Fields;
  /** What the host replaces with the project's directory, if it may start servers somewhere else. */
  directoryToken?: string;

  /** What the user must do before the tools can be used. */
  notice?: string;
}

export interface Site {
  home: string;
  env: Environment;
  /** The main checkout, then this worktree. */
  checkouts: string[];
  /** The host's hook files that exist, the one that wins first. */
  files: { file: string; settings: Fields; scope: 'project' | 'user' | 'plugin'; hooks: InstalledHook[] }[];
  hasFiredSinceEdit(event: string, file: string): boolean;
}

export interface Finding {
  id: 'approval' | 'host_settings';
  /** `pending` waits for the user, and is normal after `harn init`. */
  status: 'ok' | 'pending' | 'warning' | 'problem';
  message: string;
  remedy?: string;
}

/** Makes payloads as a host sends them, for `harn demo` to play through the real hooks. */
export interface DemoHost {
  start(): Fields;
  prompt(text: string): Fields;
  edit(file: string): Fields;
  passed(command: string, output: string): Fields;
  failed(command: string, output: string): Fields;
  checklist(statusByItem: Record<string, string>): Fields;
  reply(text: string): Fields;
  beforeCompaction(): Fields;
  afterCompaction(): Fields;
  injectedText(hookOutput: string): string;
}
