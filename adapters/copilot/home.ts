import path from 'node:path';
import type { Environment } from '../payload.ts';

export function copilotHome(home: string, env: Environment): string {
  return env.COPILOT_HOME || path.join(home, '.copilot');
}
