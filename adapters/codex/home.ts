import path from 'node:path';
import type { Environment } from '../payload.ts';

export function codexHome(home: string, env: Environment): string {
  return env.CODEX_HOME || path.join(home, '.codex');
}
