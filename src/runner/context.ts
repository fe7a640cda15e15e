import type { Adapter, Reply } from '#adapters/adapter';
import type { EventDetail, HostEvent } from '#adapters/events';
import type { Project } from '#base/project/project';
import type { SessionFiles } from '#base/store/layout';
import type { Instance } from '#session/instance';

export interface HookContext {
  adapter: Adapter;
  event: HostEvent;
  /** Whether the host takes context in reply to this event. */
  takesContext(): boolean;
  project: Project;
  instance: Instance;
  files: SessionFiles;
  /** Whether an interrupt would reach harn. An older installation has no entry for it. */
  seesInterrupts(): boolean;
  /** Explains a decision, for `HARN_LOG=debug`. Never give it anything that was typed or printed. */
  explain(decision: string): void;
  /** Runs a step whose failure is logged but must not stop the ones after it. */
  attempt<T>(step: () => T | Promise<T>): Promise<T | undefined>;
}

type Handler<Detail> = (context: HookContext, detail: Detail) => Promise<Reply | undefined>;

/** What is done just before and after an event is recorded. Either step may give the reply. */
export interface Reaction<Type extends EventDetail['type']> {
  before?: Handler<Extract<EventDetail, { type: Type }>>;
  after?: Handler<Extract<EventDetail, { type: Type }>>;
}

export type Reactions = { [Type in EventDetail['type']]: Reaction<Type> };
