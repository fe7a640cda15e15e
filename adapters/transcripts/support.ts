import { readdirSync, statSync } from 'node:fs';
import { MISSING, unless } from '#base/errors';
import type { EventDetail } from '../events.ts';
import { type Fields, fields, list, text } from '../payload.ts';
import type { TranscriptEvent } from './contract.ts';
import { jsonLines } from './lines.ts';

/** A host's store may hold anything, and one entry that cannot be read must not hide the others. */
export const UNREADABLE = [...MISSING, 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG', 'not_a_file'];

/** A parser that reads on remembers this many turns, which is how far back it can follow a rewind. */
export const REMEMBERED_TURNS = 200;
const LATEST_TIME = Date.UTC(9999, 0);

export function namesIn(folder: string): string[] {
  return unless(UNREADABLE, () => readdirSync(folder)) ?? [];
}

/** Undefined for what is not a file with something in it. */
export function modifiedAt(file: string): number | undefined {
  const stats = unless(UNREADABLE, () => statSync(file, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size > 0 ? stats.mtimeMs : undefined;
}

export function firstRecord(file: string, isWanted: (record: Fields) => boolean = () => true): Fields {
  const read = (): Fields | undefined => {
    for (const record of jsonLines(file)) if (isWanted(record)) return record;
    return undefined;
  };
  return unless(UNREADABLE, read) ?? {};
}

/** A date as text, or in epoch milliseconds. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : value;
  return typeof time === 'number' && time > 0 && time < LATEST_TIME ? time : undefined;
}

/** The text of a message, be it one string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return list(content).flatMap((block) => text(fields(block).text) ?? []);
}

export type Place = Omit<TranscriptEvent, 'detail'>;

export function eventsAt(place: Place, ...details: (EventDetail | undefined)[]): TranscriptEvent[] {
  // Node 20 is slow to add a field after a leading spread, so `detail` comes first.
  return details.filter((detail) => detail !== undefined).map((detail) => ({ detail, ...place }));
}

export function remark(place: Place, said: string | undefined): TranscriptEvent[] {
  if (!said?.trim()) return [];
  const detail: EventDetail = { type: 'actions', actions: [{ type: 'message', text: said }] };
  return [{ detail, ...place, unseen: true, isRemark: true }];
}

export function withdrawal(time: number | undefined, turnIds: string[]): TranscriptEvent[] {
  return turnIds.length > 0 ? [{ time, unseen: true, detail: { type: 'withdrawn', turnIds } }] : [];
}

/** Gives a failure the time at which its limit ends, from epoch seconds, unless the host has said it in words. */
export function withReset(detail: EventDetail | undefined, seconds: unknown): EventDetail | undefined {
  const time = typeof seconds === 'number' ? timeOf(seconds * 1000) : undefined;
  if (detail?.type !== 'failure' || detail.resets || !time) return detail;
  return { ...detail, resets: `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC` };
}
