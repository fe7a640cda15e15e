import type { Command } from 'commander';
import type { Report } from '#session/work';
import { repeatable } from './options.ts';

export type ReportFlags = Partial<
  Record<'done' | 'remaining' | 'blocker' | 'risk' | 'next' | 'note', string[]>
>;

export function withReportOptions(command: Command): Command {
  return command
    .option('--done <text>', 'something finished; repeatable', repeatable)
    .option('--remaining <text>', 'something still to do; repeatable', repeatable)
    .option('--blocker <text>', 'something in the way; repeatable', repeatable)
    .option('--risk <text>', 'something that may go wrong; repeatable', repeatable)
    .option('--next <text>', 'the next step; repeatable', repeatable)
    .option('--note <text>', 'a note for the next briefing; repeatable', repeatable);
}

export function reportFrom({ done, remaining, blocker, risk, next, note }: ReportFlags): Partial<Report> {
  return { done, remaining, blockers: blocker, risks: risk, next, notes: note };
}
