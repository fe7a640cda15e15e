import { allHooksOff, REMOVE_KEY, settingsProblem } from '../findings.ts';
import type { Finding, Site } from '../host-setup.ts';
import { fields, list } from '../payload.ts';

export function inspect({ files }: Site): Finding[] {
  const configs = files.map(({ file, settings }) => ({ file, config: fields(settings.hooksConfig) }));
  const deciding = configs.find(({ config }) => typeof config.enabled === 'boolean');
  if (deciding?.config.enabled === false)
    return [allHooksOff('hooksConfig.enabled', deciding.file, REMOVE_KEY)];
  return configs.flatMap(({ file, config }): Finding[] => {
    const ours = list(config.disabled).filter((name) => typeof name === 'string' && /^harn-[A-Z]/.test(name));
    if (ours.length === 0) return [];
    const message = `hooksConfig.disabled in ${file} switches off some of harn's hooks.`;
    return [settingsProblem(message, 'Enable them with /hooks.')];
  });
}
