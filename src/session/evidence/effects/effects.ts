import { clip } from '#base/text/clip';
import { type Flow, showSucceeded, suspects } from '../flow.ts';
import type { Effect } from '../schema.ts';
import type { Step } from '../step.ts';
import { type Act, type Deed, inShort } from './deed.ts';
import { gitDeeds } from './git.ts';
import { serviceDeeds } from './services.ts';
import { forgeDeeds, httpDeeds } from './web.ts';

export interface Doing {
  act: Act;
  deeds: Deed[];
}

const MAX_EFFECTS = 20;
const MAX_BYTES = 260;

/** What a command changes for good, if anything. `nth` counts the earlier steps of its line that are of its kind. */
export function deedsOf(act: Act, nth: number, isScript: boolean): Deed[] {
  if (act.program === 'git') return gitDeeds(act, nth);
  if (act.program === 'gh' || act.program === 'glab') return forgeDeeds(act, nth);
  if (/^(?:curl|wget|https?|xh)$/.test(act.program)) return httpDeeds(act);
  return serviceDeeds(act, isScript);
}

/** A step whose result is in the output did start, so what it needed had succeeded. */
export function noteShownSteps(doings: Doing[], flow: Flow): void {
  for (const { act, deeds } of doings) {
    // A complaint may be any step's, unless it is in words that only this one uses.
    const isOwnComplaint =
      deeds.some(({ key }) => key.startsWith('push ')) && /^error: failed to push/m.test(act.output());
    if (deeds.some(({ shown }) => shown === 'passed' || shown === 'idle')) showSucceeded(flow, [act.step]);
    else if (isOwnComplaint) showSucceeded(flow, act.step.needs);
  }
}

/** How each deed ended. Those of steps that never started are left out. */
export function effectsOf(doings: Doing[], flow: Flow, skipped: Set<Step>): Effect[] {
  const stopped = new Set(skipped);
  const effects = doings.flatMap(({ act, deeds }) => {
    const { step } = act;
    if (step.needs.some((need) => stopped.has(need))) stopped.add(step);
    if (!flow.succeeded.has(step) && wasNotFound(act)) stopped.add(step);
    if (stopped.has(step)) return [];
    if (step.rescues.length > 0 && step.rescues.every((other) => flow.succeeded.has(other))) return [];
    const isOnlySuspect = flow.failures.some(({ steps }) => {
      const suspected = suspects(flow, steps);
      return suspected.length === 1 && suspected[0] === step;
    });
    const results = deeds.flatMap(({ shown, isLocal: _, ...deed }): Effect[] => {
      const isDone =
        shown === 'passed' || (flow.succeeded.has(step) && !(shown === 'failed' && deed.did === 'sent'));
      if (shown === 'idle' || (!isDone && deed.did === '')) return [];
      if (isDone) return [{ ...deed, outcome: 'passed' }];
      const outcome = isOnlySuspect || shown === 'failed' ? 'failed' : 'unknown';
      return [{ key: deed.key, did: 'ran', what: inShort(act), harm: deed.harm, outcome }];
    });
    if (results.some(({ outcome }) => outcome === 'failed')) stopped.add(step);
    return results[0]?.outcome === 'passed' ? results : results.slice(0, 1);
  });
  return effects.slice(0, MAX_EFFECTS).map((effect) => ({
    ...effect,
    key: clip(effect.key, MAX_BYTES),
    what: clip(effect.what, MAX_BYTES),
    ...(effect.undoes && { undoes: clip(effect.undoes, MAX_BYTES) }),
  }));
}

function wasNotFound({ program, output }: Act): boolean {
  const complaints = [
    `${program}: command not found`,
    `${program}: not found`,
    `command not found: ${program}`,
  ];
  return complaints.some((complaint) => output().includes(complaint));
}
