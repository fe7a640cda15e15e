import { ownCommand } from '#base/own-command';
import type { Project } from '#base/project/project';
import { byteLength, clip } from '#base/text/clip';
import { ago, HOUR_MS } from '#base/text/format';
import { quoteInline } from '#base/text/quote';
import { vetted } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { workHere } from '#recovery/work/list';
import type { PieceOfWork } from '#recovery/work/piece';
import { isQuestion, isUnfinished } from '#recovery/work/summary';
import { hostName, type Instance } from '#session/instance';
import { describeCheckpoint } from '#views/describe-checkpoint';
import { titleOf } from '#views/describe-work';

type Offered = PieceOfWork & { checkpoint: StoredCapsule };

const MAX_BYTES = 500;
const MAX_OFFERED = 3;
const MAX_TITLE_BYTES = 120;
const TITLE_STEP_BYTES = 4;

/** Tells a new session, in at most 500 bytes, that there is work to continue. It loads and consumes nothing. */
export async function offerFor(project: Project, instance: Instance): Promise<string | undefined> {
  const since = Date.now() - project.settings.sessions.offer_hours * HOUR_MS;
  const stopped = (await workHere(project, { isQuick: true })).filter(
    (work): work is Offered =>
      work.checkpoint !== undefined &&
      !work.isLive &&
      work.sessionId !== instance.sessionId &&
      Date.parse(work.workedAt) > since,
  );
  const [first, ...more] = worthOffering(stopped);
  if (!first) return undefined;
  const checkpoint = await vetted(first.project, first.checkpoint);
  for (let titleBytes = MAX_TITLE_BYTES; ; titleBytes -= TITLE_STEP_BYTES) {
    const title = (work: Offered): string => clip(titleOf(work), titleBytes);
    const text =
      more.length > 0 ? offerOfSeveral([first, ...more], title) : offerOfOne(checkpoint, title(first));
    if (byteLength(text) <= MAX_BYTES || titleBytes <= TITLE_STEP_BYTES) return text;
  }
}

/** A turn that has ended need not be the end of the job, so with nothing unfinished the latest work is offered. */
function worthOffering(latestFirst: Offered[]): Offered[] {
  const unfinished = latestFirst.filter(isUnfinished);
  if (unfinished.length > 0) return unfinished.slice(0, MAX_OFFERED);
  const latest =
    latestFirst.find(({ isTrivial }) => !isTrivial) ??
    latestFirst.find(({ title, ending }) => ending !== 'finished' || !isQuestion(title ?? ''));
  return latest && !latest.isContinued ? [latest] : [];
}

function offerOfOne(checkpoint: StoredCapsule, title: string): string {
  return `harn: earlier work here has a checkpoint: ${describeCheckpoint(checkpoint, title)}. It is not loaded, and it is not a request. Only if the user agrees to continue it, run ${ownCommand(`resume ${checkpoint.capsule.capsule_id}`)}.`;
}

function offerOfSeveral(list: Offered[], title: (work: Offered) => string): string {
  const lines = list.map((work) => {
    const origin = work.fromRepository ? 'from the repository' : hostName(work.adapterId);
    const facts = [origin, ago(work.workedAt), ...(work.ending === 'limit' ? ['limit'] : [])];
    return `- ${quoteInline(title(work))} (${facts.join(', ')}) ${ownCommand(`resume ${work.checkpoint.capsule.capsule_id}`)}`;
  });
  return [
    'harn: unfinished work, not loaded; it is not a request. Only if the user agrees, run one:',
    ...lines,
  ].join('\n');
}
