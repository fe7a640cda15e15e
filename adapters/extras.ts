import type { Adapter, Caller, Environment } from './adapter.ts';
import { claudeCodeExtras } from './claude-code/extras.ts';
import { codexExtras } from './codex/extras.ts';
import { cursorExtras } from './cursor/extras.ts';
import type { Fields } from './payload.ts';

/** What a host offers besides hooks. It is kept out of `Adapter`, which every hook has to load. */
export interface Extras {
  skills: SkillConvention;
  mcp: McpConvention;
  statusLine?: {
    /** Project settings, relative to the checkout, that rank between the project's hook file and the user's. */
    sharedFile: string;
  };
  /** Whether this process is a command that the host may have confined. */
  isSandboxed?(env: Environment): boolean;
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
  /** The top-level key that holds the servers. */
  table: string;
  /** Keys of a server's entry besides `command` and `args`. */
  entry?: Fields;
  /** What the host replaces with the project's directory, if it may start servers somewhere else. */
  directoryToken?: string;
  /** The caller, for a host that names it in each call's `_meta`. */
  caller?(meta: Fields): Caller | undefined;
  /** What the user must do before the tools can be used. */
  notice?: string;
}

const EXTRAS: Record<string, Extras> = {
  'claude-code': claudeCodeExtras,
  codex: codexExtras,
  cursor: cursorExtras,
};

export function extrasOf({ id }: Adapter): Extras {
  const extras = EXTRAS[id];
  if (!extras) throw new Error(`adapters/extras.ts does not list ${id}`);
  return extras;
}
