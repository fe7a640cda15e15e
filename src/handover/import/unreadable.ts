import type { About } from '#adapters/transcripts/contract';
import { HarnError } from '#base/errors';
import { clip } from '#base/text/clip';
import { oneLine, quoteName } from '#base/text/quote';
import type { NativeSession } from './find.ts';

/** Why a transcript gave no request. */
export function withoutRequests({ adapter, sessionId, file }: NativeSession, about: About): HarnError {
  const version = about.version ? clip(oneLine(about.version), 40) : '(version unknown)';
  const subject = `${adapter.label} ${version} wrote ${quoteName(file ?? sessionId)}`;
  return about.isUnused
    ? new HarnError('empty_transcript', `${subject}, but nothing was asked in that session.`)
    : new HarnError(
        'unknown_transcript_format',
        `${subject} in a format that this harn does not understand: it finds no request there. A newer harn may.`,
      );
}
