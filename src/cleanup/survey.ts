import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT, sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';
import {
  byWorth,
  entryAt,
  type Item,
  isPrunable,
  makeItem,
  namesIn,
  walk,
  withoutTemporary,
} from './items.ts';
import {
  type CheckpointItem,
  checkpointItems,
  generationsOf,
  journalItems,
  lastMainGeneration,
  sessionHold,
} from './session-items.ts';
import { StreamHeads } from './stream-heads.ts';

interface Survey {
  items: Item[];
  /** Where to go on from; undefined if the survey reached the end of the store. */
  position: string | undefined;
}

interface Stretch {
  /** The position that an earlier survey gave; empty for the start. */
  after: string;
  maxSteps: number;
  hasTime(): boolean;
}

/** One look at a checkpoint, a journal or another entry. Positions sort in the order of the steps. */
interface Step {
  position: string;
  /** A journal is weighed with its session's last checkpoint: apart, it would be credited with their folders. */
  staysWithPrevious?: boolean;
  look(): CheckpointItem[];
}

const SESSION_NAME = /^([0-9a-f]{16})(?:\.jsonl)?$/;
const LIVE_CHECKPOINTS_KEPT = 5;
const UNREADABLE = ['unsafe_store', 'EACCES'];

/** Says what each thing in the store, or in a stretch of it, is worth. It changes nothing. */
export function surveyStore(project: Project, stretch?: Stretch): Survey {
  const heads = new StreamHeads(project.store);
  const found: (Item & { capsuleId?: string })[] = [];
  let steps = 0;
  let position: string | undefined = stretch?.after ?? '';
  let isComplete = true;
  for (const step of stepsAfter(project, position, stretch !== undefined)) {
    isComplete =
      !stretch || ((steps++ < stretch.maxSteps || step.staysWithPrevious === true) && stretch.hasTime());
    if (!isComplete) break;
    position = step.position;
    for (const { capsule, ...item } of step.look()) {
      if (capsule) unless(UNREADABLE, () => heads.consider(capsule));
      found.push({ ...item, capsuleId: capsule?.capsule_id });
    }
  }
  const latest = heads.ids();
  const items = found.map(
    ({ capsuleId = '', ...item }): Item =>
      latest.has(capsuleId) && isPrunable(item) ? { ...item, kind: 'stream_latest' } : item,
  );
  return { items: withFolderBytes(items), position: isComplete ? undefined : position };
}

/** In order, and only as far as the caller reads: a hook wants a few of thousands. */
export function* sessionHashes(store: Store, from = ''): Generator<string> {
  const names = namesIn(store, LAYOUT.sessions).concat(namesIn(store, LAYOUT.heartbeats));
  let previous: string | undefined;
  for (const name of names.filter((each) => each >= from).sort()) {
    const hash = SESSION_NAME.exec(name)?.[1];
    if (hash === undefined || hash === previous) continue;
    previous = hash;
    yield hash;
  }
}

/** A session's folders go with the last thing in them, so that is where their size counts. */
function withFolderBytes(items: Item[]): Item[] {
  const isFolders = ({ kind, sessionHash }: Item): boolean => kind === 'project' && sessionHash !== undefined;
  const contents = items.filter((item) => !isFolders(item));
  const lastToGo = new Map(contents.toSorted(byWorth).map((item) => [item.sessionHash, item]));
  for (const folders of items.filter(isFolders)) {
    const item = lastToGo.get(folders.sessionHash);
    if (item) item.bytes += folders.bytes;
    else contents.push(folders);
  }
  return contents;
}

function* stepsAfter(project: Project, after: string, quick: boolean): Generator<Step> {
  const { store } = project;
  for (const hash of after < '2/' ? sessionHashes(store, after.split('/')[1]) : []) {
    if (`1/${hash}/journal` <= after) continue;
    const steps = unless(UNREADABLE, () => sessionSteps(project, hash, quick)) ?? [];
    yield* steps.filter(({ position }) => position > after);
  }
  for (const name of otherNames(store)) {
    if (`2/${name}` > after) yield { position: `2/${name}`, look: () => otherItems(store, name) };
  }
}

function sessionSteps(project: Project, hash: string, quick: boolean): Step[] {
  const { store } = project;
  const files = sessionFilesByHash(store, hash);
  const hold = sessionHold(project, files);
  const generations = generationsOf(store, files);
  const last = generations.length > 1 ? lastMainGeneration(store, files) : 0;
  const firstKept = generations.at(-LIVE_CHECKPOINTS_KEPT) ?? 0;
  // A session may live for weeks, so checkpoints that it has long replaced are not held.
  const mayGoWhileLive = ({ kind, generation = firstKept }: Item): boolean =>
    kind === 'leftover' || (kind === 'earlier_checkpoint' && generation < firstKept);
  const step = (place: string, look: Step['look']): Step => ({
    position: `1/${hash}/${place}`,
    look: () =>
      (unless(UNREADABLE, look) ?? []).map((item) => {
        const isSpared = hold && isPrunable(item) && (hold === 'newer' || !mayGoWhileLive(item));
        return { ...item, sessionHash: hash, kind: isSpared ? hold : item.kind };
      }),
  });
  return [
    ...generations.map((generation) =>
      step(String(generation).padStart(9, '0'), () =>
        checkpointItems(store, files, generation, generation >= last),
      ),
    ),
    {
      ...step('journal', () => journalItems(store, files, { isHeld: hold !== undefined, quick })),
      staysWithPrevious: generations.length > 0,
    },
  ];
}

/** Each folder at the top of the store is one step, but those that grow with every session or branch are split. */
function otherNames(store: Store): string[] {
  const inside = (folder: string): string[] => namesIn(store, folder).map((name) => `${folder}/${name}`);
  const isOfSession = (name: string): boolean => SESSION_NAME.test(name.slice(name.indexOf('/') + 1));
  return [
    '.',
    ...namesIn(store, '.'),
    ...inside(LAYOUT.streams),
    ...[...inside(LAYOUT.sessions), ...inside(LAYOUT.heartbeats)].filter((name) => !isOfSession(name)),
  ].sort();
}

function otherItems(store: Store, name: string): Item[] {
  const isSplit = ['.', LAYOUT.sessions, LAYOUT.heartbeats, LAYOUT.streams].some((folder) => folder === name);
  const { lasting, temporary } = withoutTemporary(isSplit ? entryAt(store, name) : walk(store, name));
  const isLog = (file: string): boolean => file === LAYOUT.log || file === LAYOUT.previousLog;
  return [...lasting.map((entry) => makeItem(isLog(entry.name) ? 'log' : 'project', [entry])), ...temporary];
}
