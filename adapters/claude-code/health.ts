import path from 'node:path';
import * as v from 'valibot';
import { readUserText } from '#base/edits/user-files';
import { ifPossible } from '#base/store/files';
import { ASK_ADMINISTRATOR, allHooksOff, REMOVE_KEY, settingsProblem } from '../findings.ts';
import type { Finding, Site } from '../host-setup.ts';
import { type Fields, list, parseFields } from '../payload.ts';
import { namesIn } from '../transcripts/support.ts';
import { claudeHome } from './home.ts';

const POLICY_FOLDER =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

const table = (entries: v.ObjectEntries = {}): v.GenericSchema =>
  v.pipe(
    v.custom((value) => !Array.isArray(value)),
    v.partial(v.looseObject(entries)),
  );
const each = (schema: v.GenericSchema, keys: string): v.ObjectEntries =>
  Object.fromEntries(keys.split(' ').map((key) => [key, schema]));
const LIST = v.array(v.unknown());

/** Keys that people set by hand. One wrong value makes the host skip the whole file, in silence. */
const SettingsSchema = table({
  ...each(v.string(), 'model outputStyle apiKeyHelper language agent plansDirectory'),
  ...each(
    v.boolean(),
    'includeCoAuthoredBy disableAllHooks enableAllProjectMcpServers alwaysThinkingEnabled',
  ),
  ...each(v.boolean(), 'spinnerTipsEnabled respectGitignore'),
  ...each(LIST, 'enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements'),
  ...each(table(), 'env enabledPlugins attribution'),
  cleanupPeriodDays: v.pipe(v.number(), v.integer(), v.minValue(0)),
  statusLine: v.looseObject({ type: v.literal('command'), command: v.string() }),
  sandbox: table({ enabled: v.boolean() }),
  permissions: table({
    ...each(LIST, 'allow deny ask additionalDirectories'),
    defaultMode: v.picklist([
      'default',
      'manual',
      'acceptEdits',
      'plan',
      'auto',
      'dontAsk',
      'bypassPermissions',
    ]),
  }),
});

export function inspect(site: Site): Finding[] {
  const policies = readPolicies(site);
  const setting = (key: string, among = policies): { file: string; value: unknown } | undefined => {
    const found = among.find(({ settings }) => settings[key] !== undefined);
    return found && { file: found.file, value: found.settings[key] };
  };
  const isInSettings = site.files.every(({ scope }) => scope !== 'plugin');
  const switches = {
    disableAllHooks: setting('disableAllHooks', [...policies, ...site.files]),
    allowManagedHooksOnly: setting('allowManagedHooksOnly'),
    strictPluginOnlyCustomization: isInSettings ? setting('strictPluginOnlyCustomization') : undefined,
  };
  const switchedOff = Object.entries(switches).flatMap(([key, found]): Finding[] => {
    if (!found || !(found.value === true || list(found.value).includes('hooks'))) return [];
    const remedy = policies.some(({ file }) => file === found.file) ? ASK_ADMINISTRATOR : REMOVE_KEY;
    return [allHooksOff(key, found.file, remedy)];
  });
  return [...switchedOff, ...site.files.flatMap((file) => invalidKey(file, site))];
}

/** An administrator's settings, the one that wins first. */
function readPolicies({ home, env }: Site): { file: string; settings: Fields }[] {
  const dropIns = path.join(POLICY_FOLDER, 'managed-settings.d');
  const names = namesIn(dropIns).filter((name) => /^[^.].*\.json$/.test(name));
  return [
    path.join(claudeHome(home, env), 'remote-settings.json'),
    ...names
      .sort()
      .reverse()
      .map((name) => path.join(dropIns, name)),
    path.join(POLICY_FOLDER, 'managed-settings.json'),
  ].map((file) => ({ file, settings: parseFields(ifPossible(() => readUserText(file)) ?? '') }));
}

function invalidKey({ file, settings, hooks }: Site['files'][number], site: Site): Finding[] {
  const [issue] = v.safeParse(SettingsSchema, settings).issues ?? [];
  // Another release of the host may take that value, and then the hooks fire all the same.
  if (!issue || hooks.length === 0 || hooks.some(({ event }) => site.hasFiredSinceEdit(event, file)))
    return [];
  const message = `Claude Code ignores all of ${file}, because the value of ${v.getDotPath(issue)} is not valid.`;
  return [settingsProblem(message, 'Correct that key. `claude doctor` says how.')];
}
