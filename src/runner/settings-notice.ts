import type { Adapter } from '#adapters/adapter';
import type { HostEvent } from '#adapters/events';
import type { Project } from '#base/project/project';
import { recordingUnder } from '#base/settings/settings';
import { settingsNoticeFile } from '#base/store/layout';
import { oneLine } from '#base/text/quote';

/** The reply that tells the user of a mistake in the settings, the first time that their host can show one. */
export function settingsNotice(
  { store, worktree, settings, settingsProblem }: Project,
  adapter: Adapter,
  { name, agentId }: HostEvent,
): string | undefined {
  if (!settingsProblem || agentId) return undefined;
  const text = `harn: ${oneLine(settingsProblem)} Until that is corrected, ${recordingUnder(settings)}.`;
  const reply = adapter.tellUser?.(name, text);
  return reply && store.claim(settingsNoticeFile(store, worktree)) ? reply : undefined;
}
