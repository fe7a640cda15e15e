import type { Finding, Site } from '../host-setup.ts';
import { fields, list } from '../payload.ts';

export function inspect({ files }: Site): Finding[] {
  const configs = files.map(({ file, settings }) => ({ file, config: fields(settings.hooksConfig) }));
  const deciding = configs.find(({ config }) => typeof config.enabled === 'boolean');
  if (deciding?.config.enabled === false) {
    const message = `All hooks are switched off by hooksConfig.enabled in ${deciding.file}.`;
    return [{ id: 'host_settings', status: 'problem', message, remedy: 'Remove that key.' }];
  }
  return configs.flatMap(({ file, config }): Finding[] => {
    const ours = list(config.disabled).filter((name) => typeof name === 'string' && /^harn-[A-Z]/.test(name));
    if (ours.length === 0) return [];
    const message = `hooksConfig.disabled in ${file} switches off some of harn's hooks.`;
    return [{ id: 'host_settings', status: 'problem', message, remedy: 'Enable them with /hooks.' }];
  });
}
