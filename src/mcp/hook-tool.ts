import type { Adapter } from '#adapters/adapter';
import { findAdapter } from '#adapters/index';
import { type Fields, text } from '#adapters/payload';
import { HOOK_KEY, type ServedRoute } from '#adapters/served';
import { HarnError } from '#base/errors';
import { Store } from '#base/store/store';
import { isDisabled, parseArguments } from '#runner/arguments';
import { flushLog, RunLog } from '#runner/boundary';
import { handleCall } from '#runner/handle';
import { openHookProject } from '#runner/hook-project';
import { SERVED_LIMITS } from '#runner/limits';
import { noteServed } from '#runner/server-contact';
import { type Presence, presenceFile, showPresence } from '#runner/server-presence';
import type { ServerOptions } from './call.ts';

/** Handles the events that a host sends as tool calls, and shows command hooks that it is there to do so. */
export class HookTool {
  private readonly roots = new Set<string>();
  private presence: Presence = {};
  private inHand = 0;

  /** A host whose turns can pass without an event needs its server to be seen from the start. */
  async start({ adapter: id, directory, global, hostPid }: ServerOptions): Promise<void> {
    if (isDisabled()) return;
    process.stdin.once('end', () => this.inEachStore((store) => store.remove(presenceFile(process.pid))));
    const adapter = findAdapter(id);
    const route = adapter && (await routeOf(adapter));
    if (!adapter || !route || route.isInEveryTurn) return;
    const session_id = adapter.sessionFromEnvironment(process.env)?.sessionId;
    this.presence = { adapter: adapter.id, host_pid: hostPid ?? process.ppid, session_id };
    const log = new RunLog();
    await log.attempt(async () => {
      const project = await openHookProject({ cwd: directory }, global ? 'user' : 'project', () => 0, log);
      if (project) this.join(project.store);
    });
  }

  /** Gives what a command hook would print. Like one, it never fails. */
  async call(input: Fields, meta: Fields): Promise<string | undefined> {
    if (isDisabled()) return undefined;
    const log = new RunLog();
    this.countEvent(1);
    const output = await log.attempt(() => this.handle(input, meta, log));
    await flushLog(log);
    this.countEvent(-1);
    return output;
  }

  private async handle(
    { [HOOK_KEY]: line, ...input }: Fields,
    meta: Fields,
    log: RunLog,
  ): Promise<string | undefined> {
    const startedAt = process.uptime();
    const [name, ...flags] = (text(line) ?? '').split(' ');
    const hookArguments = parseArguments(flags);
    const hook = hookArguments.adapter.events.find((event) => event.hook === name)?.hook;
    const route = await routeOf(hookArguments.adapter);
    if (!hook || !route) throw new HarnError('bad_payload', 'the MCP server was called as an unknown hook');
    log.context.hook = hook;
    const call = { ...hookArguments, ...route.restore(input, meta, process.env), hook, startedAt };
    return handleCall(
      {
        ...call,
        limits: SERVED_LIMITS,
        watch: (context) => {
          this.join(context.project.store);
          return noteServed(context);
        },
      },
      log,
    );
  }

  private join(store: Store): void {
    if (this.roots.has(store.root)) return;
    this.roots.add(store.root);
    // A killed server that had this process id may have left its file.
    store.remove(presenceFile(process.pid));
    showPresence(store, this.presence, this.inHand > 0);
  }

  private countEvent(change: 1 | -1): void {
    this.inHand += change;
    this.inEachStore((store) => showPresence(store, this.presence, this.inHand > 0));
  }

  private inEachStore(action: (store: Store) => unknown): void {
    for (const root of this.roots) {
      // A new one each time, since a Store remembers which folders it has found safe.
      const store = new Store(root);
      try {
        if (store.exists()) action(store);
      } catch {
        // The next event meets the same fault, and logs it.
      }
    }
  }
}

async function routeOf(adapter: Adapter): Promise<ServedRoute | undefined> {
  return (await adapter.loadSetup()).setup.served;
}
