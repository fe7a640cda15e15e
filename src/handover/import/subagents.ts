import type { About } from '#adapters/transcripts/contract';
import { errorMessage, isHarnError } from '#base/errors';
import type { Gathered, ReadLine } from '#session/transcript/gather';
import { type Pace, Reading, type Transcript } from '#session/transcript/reading';
import { type NativeSession, type Warn, withTranscript } from './find.ts';

/** An export starts the host, which takes a second or so. */
const MAX_EXPORTS = 20;

interface Parent {
  session: NativeSession;
  transcript: Transcript;
  about: About;
}

/** Adds what a session's subagents did, each line in its place. */
export async function gatherSubagents(
  gathered: Gathered,
  { session, transcript, about }: Parent,
  { pace, warn }: { pace: Pace; warn: Warn },
): Promise<void> {
  const { adapter, reader, sessionId } = session;
  const mainLines = gathered.lines.length;
  const prompts = gathered.lines.filter(({ startsTurn }) => startsTurn);
  const gather = async (own: Transcript): Promise<void> => {
    let startedIn: Pick<ReadLine, 'turnId'> | undefined;
    for (const event of new Reading(own, pace).ownEvents()) {
      const from = gathered.lines.length;
      await gathered.add(event);
      // Not every host says which turn a subagent worked for, and its lines must go if that turn is rewound.
      startedIn ??= prompts.findLast(({ time }) => time <= gathered.time);
      for (const line of gathered.lines.slice(from)) line.turnId ??= startedIn?.turnId;
    }
  };
  for (const file of reader.subagents?.(transcript.file, sessionId) ?? [])
    await gather({ ...transcript, file });

  const toExport = [...(about.subagents ?? [])];
  // An export that the user names may come from another system, and holds nothing of its subagents.
  const wanted = session.file === undefined ? toExport.slice(-MAX_EXPORTS) : [];
  let unread = toExport.length - wanted.length;
  let cause =
    session.file === undefined ? `Only the latest ${MAX_EXPORTS} are read.` : 'The file does not hold it.';
  for (const id of wanted) {
    await withTranscript({ ...session, sessionId: id }, gather).catch((error: unknown) => {
      if (!isHarnError(error)) throw error;
      unread++;
      cause = errorMessage(error);
    });
  }
  if (unread > 0)
    warn(`The work of ${unread} of this ${adapter.label} session's subagents was not imported. ${cause}`);
  gathered.interleave(mainLines);
}
