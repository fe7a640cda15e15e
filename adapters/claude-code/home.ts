import path from 'node:path';
import type { Environment } from '../payload.ts';

export function claudeHome(home: string, env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
}
