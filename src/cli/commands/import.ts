import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import { count } from '#base/text/format';
import { wrap } from '#base/text/layout';
import { quoteInline, quoteName } from '#base/text/quote';
import type { Imported } from '#handover/import/import';
import { checkpointTitle } from '#views/describe-checkpoint';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { print, printJson, warn } from '../output.ts';

export function registerImport(program: Command): void {
  const command = program
    .command('import')
    .description("record a session from its host's own transcript")
    .argument('[id-or-file]', "a session's id, its start, or a transcript (default: the likeliest session)")
    .option('--all', 'every session that the hosts have for this project')
    .option('--json', 'print JSON')
    .action(async (name: string | undefined, flags: JsonOption & { all?: boolean }) => {
      if (name !== undefined && flags.all)
        throw new HarnError('usage', 'Name one session or give --all, not both.');
      const { importOnRequest } = await import('../../handover/import/request.ts');
      const { imported, failed } = await importOnRequest(await currentProject(), {
        name,
        all: flags.all,
        warn,
      });
      if (flags.json) printJson(imported.map(importedJson));
      else if (imported.length > 0) print(...imported.map(importedLine), '', wrap(nextStep(imported)));
      if (failed > 0) process.exitCode = 1;
    });
  withExample(command, 'harn import', 'harn import ~/Downloads/session.jsonl', 'harn import --all');
}

function importedJson({ session, changes, requests, checkpoint }: Imported): Record<string, unknown> {
  return {
    session_id: session.sessionId,
    adapter: session.adapter.id,
    file: session.file ?? null,
    requests,
    changes,
    capsule_id: checkpoint.capsule.capsule_id,
  };
}

function importedLine({ session, changes, requests, checkpoint }: Imported): string {
  const title = checkpointTitle(checkpoint.capsule);
  const name = `${session.adapter.label} session ${quoteName(session.sessionId)}${title ? `, ${quoteInline(title)}` : ''}`;
  return wrap(changes > 0 ? `Imported ${name}: ${count(requests, 'request')}.` : `Nothing new in ${name}.`);
}

function nextStep(imported: Imported[]): string {
  const [only, other] = imported;
  return only && !other
    ? `\`harn resume ${only.checkpoint.capsule.capsule_id}\` picks it up.`
    : '`harn sessions` lists them, and `harn resume` picks one up.';
}
