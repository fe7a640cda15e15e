import * as v from 'valibot';
import { isHarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { Commit, Ulid } from '#base/store/fields';
import { findCapsule } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { computeDrift } from '#checkout/drift';
import type { Snapshot } from '#checkout/snapshot';
import type { AttributedDrift } from '#recovery/attribution';
import { viewWork } from '#recovery/view';
import { callingInstances } from '#session/caller';
import { checkoutLine, driftLines, historyLines } from '#views/briefing/checkout-sections';
import { injectionStarts } from '#views/markdown/injection';
import { firstFiles } from '#views/staleness';
import { type HandoffDocument, readDocument } from './documents.ts';
import type { Facts } from './front-matter.ts';
import type { DocumentName } from './names.ts';

export interface LoadedHandoff {
  text: string;
  front_matter: HandoffDocument['state'];
  /** Lines that read as injected instructions, counted from 1. */
  suspicious_lines: number[];
  checkout: string | null;
  outcome: AttributedDrift['outcome'];
  /** What has changed since the document was saved, and what cannot be known. */
  changes: string[];
}

/** Reads a document and compares the checkout with it. It consumes and changes nothing. */
export async function loadHandoff(project: Project, name: DocumentName): Promise<LoadedHandoff> {
  const document = readDocument(project, name);
  const checkpoint = await namedCapsule(project, document.facts);
  const [reader] = callingInstances(project);
  const { live, drift } = await viewWork(project, { checkpoint }, { audience: 'next agent', reader });
  return {
    text: document.text,
    front_matter: document.state,
    suspicious_lines: injectionStarts(document.text.split('\n')).map((index) => index + 1),
    checkout: checkoutLine(live) || null,
    ...(drift
      ? { outcome: drift.outcome, changes: firstFiles(driftLines(drift)) }
      : await changesWithoutCapsule(project, document, live)),
  };
}

async function namedCapsule(project: Project, { capsule }: Facts): Promise<StoredCapsule | undefined> {
  const id = capsule?.toUpperCase();
  if (!v.is(Ulid, id)) return undefined;
  try {
    return await findCapsule(project, id);
  } catch (error) {
    if (isHarnError(error)) return undefined;
    throw error;
  }
}

/** A teammate has the document alone. Its commit still tells what was committed since. */
async function changesWithoutCapsule(
  project: Project,
  { facts, state }: HandoffDocument,
  live: Snapshot,
): Promise<Pick<LoadedHandoff, 'outcome' | 'changes'>> {
  const cause = facts.capsule
    ? 'its checkpoint is not available here'
    : {
        read: 'it names no checkpoint',
        missing: 'it has no front matter',
        broken: 'its front matter is broken',
      }[state];
  const head = facts.commit?.toLowerCase();
  if (live.state === 'unknown' || !v.is(Commit, head))
    return { outcome: 'unknown', changes: [`unknown (${cause})`] };
  const committed = { ...live, files: [] };
  const drift = await computeDrift(
    project,
    { ...committed, head, branch: facts.branch ?? live.branch },
    committed,
  );
  const history = drift.outcome === 'changed' ? historyLines(drift) : [];
  return {
    outcome: history.length > 0 ? 'changed' : 'unknown',
    changes: [
      ...(history.length > 0 ? history : ['no new commits']),
      `unknown for uncommitted files (${cause})`,
    ],
  };
}
