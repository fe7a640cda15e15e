import path from 'node:path';
import type { Environment } from '../payload.ts';

export function openCodeHome(home: string, env: Environment): string {
  return path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');
}
