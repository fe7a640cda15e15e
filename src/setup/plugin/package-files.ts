import path from 'node:path';
import { LAUNCHER } from '#adapters/plugin';
import { LAUNCHER_SCRIPT } from './launcher.ts';
import { pluginSkills } from './skills.ts';

/** What the build adds to `dist/`, so that the package is a plugin by itself. */
export function packageFiles(): [string, string][] {
  const launcher = path.basename(LAUNCHER);
  return [[launcher, LAUNCHER_SCRIPT], ...pluginSkills('skills', launcher)];
}
