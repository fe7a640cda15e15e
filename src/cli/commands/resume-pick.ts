import type { Adapter } from '#adapters/adapter';
import { HarnError } from '#base/errors';
import { findOnPath } from '#base/installation';
import type { Project } from '#base/project/project';
import { table } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import type { PieceOfWork } from '#recovery/work/piece';
import { matchWork } from '#recovery/work/rank';
import { isAgentsShell } from '#session/instance';
import { installedHosts } from '#setup/hosts';
import { titleOf } from '#views/describe-work';
import { workFacts } from '#views/terminal/sessions';

/** Some hosts give their agent's commands a terminal, at which nobody sits. */
export function isPersonAtTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && !isAgentsShell();
}

/** Asks which work, and in which host to continue it, if in any. */
export async function pickWork(
  project: Project,
  candidates: PieceOfWork[],
): Promise<{ work: PieceOfWork; host: Adapter | undefined }> {
  const hosts = (await installedHosts(project)).filter(
    (host) => host.launch && host.programs.some(findOnPath),
  );
  const labels = table(
    candidates.map((work) => [titleOf(work), '']),
    0,
  );
  const rows = candidates.map((work, index) => ({
    label: labels[index] ?? '',
    hint: oneLine(workFacts(work, project.worktree)),
  }));
  const { pickRow } = await import('../picker.ts');
  const picked = await pickRow(
    rows,
    hosts.map(({ label }) => label),
    (index, words) => matchWork(candidates.slice(index, index + 1), words).length > 0,
  );
  const work = picked && candidates[picked.index];
  if (!work) throw new HarnError('not_confirmed', 'No work was chosen, and nothing was changed.');
  return { work, host: picked.host === undefined ? undefined : hosts[picked.host] };
}
