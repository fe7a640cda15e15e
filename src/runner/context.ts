import type { Adapter, Reply } from '../../adapters/adapter.ts';
import type { HostEvent } from '../../adapters/events.ts';
import type { Project } from '../base/project/project.ts';
import type { SessionFiles } from '../base/store/layout.ts';
import type { Instance } from '../session/instance.ts';
import type { EntryBody } from '../session/journal/entries.ts';

export interface HookContext {
  adapter: Adapter;
  event: HostEvent;
  project: Project;
  instance: Instance;
  files: SessionFiles;
  cwd: string;
  /** The model had failed before this event. */
  wasStalled: boolean;
  record(...entries: EntryBody[]): Promise<void>;
  /** Prints a reply, if the host accepts that kind on this event. At most one per run. */
  send(reply: Reply): boolean;
  /** Explains a decision, for `HARN_LOG=debug`. Never give it anything that was typed or printed. */
  explain(decision: string): void;
  /** Runs a step whose failure is logged but must not stop the ones after it. */
  attempt<T>(step: () => T | Promise<T>): Promise<T | undefined>;
}

export type Handler = (context: HookContext) => Promise<void>;
