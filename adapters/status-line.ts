import { parseStatus } from './claude-code/status-line.ts';
import type { HostEvent } from './events.ts';
import type { Fields } from './payload.ts';

export type StatusUpdate = Pick<HostEvent, 'sessionId' | 'cwd' | 'projectDirectory' | 'model' | 'usage'>;

/** The one host that runs a command for its status line. */
export const STATUS_LINE_HOST: { id: string; parse(payload: Fields): StatusUpdate | undefined } = {
  id: 'claude-code',
  parse: parseStatus,
};
