import type { About, TranscriptEvent } from '#adapters/transcripts/contract';
import type { Project } from '#base/project/project';
import type { Entry } from '../journal/entries.ts';
import { entriesFor } from '../record/record.ts';
import { Line } from './line.ts';
import { Places } from './places.ts';

/** A journal line that was made from a transcript. */
export interface ReadLine extends Line {
  turnId: string | undefined;
  /** No hook is told this, or not all of it. */
  isUnseen: boolean;
  isRemark: boolean;
}

/** Gathers the journal lines that a transcript's events come to. It writes nothing. */
export class Gathered {
  lines: ReadLine[] = [];
  readonly withdrawnTurns = new Set<string | undefined>();
  readonly places: Places;
  hasRequest = false;
  /** The host's latest summary, not yet redacted. */
  summary: { text: string; at: string } | undefined;
  /** That of the latest event, else the one to start with. */
  time: number;

  constructor(
    private readonly project: Project,
    about: About,
    start: number,
  ) {
    this.places = new Places(project, about);
    this.time = start;
  }

  async add(event: TranscriptEvent): Promise<void> {
    const { detail } = event;
    this.time = event.time ?? this.time;
    this.hasRequest ||= isRequest(event);
    if (detail.type === 'compacted') {
      // Only the summary is kept: a `compacted` entry would count as a compaction that hooks failed to prepare for.
      if (!event.agentId && detail.summary)
        this.summary = { text: detail.summary, at: new Date(this.time).toISOString() };
    } else if (detail.type === 'withdrawn') {
      // One entry for each turn, which a later reading will find again whatever else it withdraws.
      for (const turnId of detail.turnIds) {
        if (detail.text === undefined) this.withdrawnTurns.add(turnId);
        await this.record({ ...event, turnId, detail: { ...detail, turnIds: [turnId] } });
      }
    } else if (detail.type !== 'actions' || detail.actions.length > 0) await this.record(event);
  }

  addEntries(entries: Entry[], { turnId, unseen = false, isRemark = false }: Partial<TranscriptEvent>): void {
    for (const entry of entries)
      this.lines.push(
        Object.assign(new Line(this.project.store, entry), { turnId, isUnseen: unseen, isRemark }),
      );
  }

  /** Sorts in the lines from `start` on, which are subagents', by their times. */
  interleave(start: number): void {
    const waiting = this.lines
      .splice(start)
      .sort((a, b) => a.time - b.time)
      .reverse();
    const lines: ReadLine[] = [];
    for (const line of this.lines) {
      while ((waiting.at(-1)?.time ?? line.time) < line.time) lines.push(...waiting.splice(-1));
      lines.push(line);
    }
    this.lines = lines.concat(waiting.reverse());
  }

  private async record(read: TranscriptEvent): Promise<void> {
    const { project, event } = this.places.settle(read);
    const at = new Date(this.time).toISOString();
    this.addEntries(await entriesFor(project, event, { at, modifiedAt: () => null }), event);
  }
}

export function isRequest({ detail }: TranscriptEvent): boolean {
  return detail.type === 'prompt' && Boolean(detail.text || detail.decisions?.length);
}
