import { clip } from '#base/text/clip';
import { ago } from '#base/text/format';
import { oneLine, quoteInline } from '#base/text/quote';
import type { StoredCapsule } from '#capsule/read';
import { type Capsule, workedAt } from '#capsule/schema';
import { hostName } from '#session/instance';

const MAX_TITLE_BYTES = 80;

export function checkpointTitle({ message, work }: Capsule): string | undefined {
  const title = message ?? work.earlier_reports.at(-1)?.message ?? work.objective;
  return title ? clip(oneLine(title), MAX_TITLE_BYTES) : undefined;
}

/** For example: `"Add retries" (<host>, 5 min ago, stop_failure: rate_limit)`. At most about 280 bytes. */
export function describeCheckpoint({ capsule, fromRepository }: StoredCapsule, givenTitle?: string): string {
  const title = quoteInline(givenTitle ?? checkpointTitle(capsule) ?? 'untitled');
  const cause = capsule.work.failure?.match(/^\w{1,30}$/) ? `: ${capsule.work.failure}` : '';
  const facts = [hostName(capsule.session.adapter), ago(workedAt(capsule)), capsule.reason + cause];
  return `${title} (${[...facts, ...(fromRepository ? ['from the repository'] : [])].join(', ')})`;
}
