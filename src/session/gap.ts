import * as v from 'valibot';
import { Timestamp } from '#base/store/fields';

/** Why the MCP server, where a host sends its tool calls to be recorded, may have missed some. */
export const GAP_CAUSES = {
  absent: 'was not running, or not approved',
  stopped: 'had stopped',
  stuck: 'was not answering',
} as const;

export type GapCause = keyof typeof GAP_CAUSES;

/** `at` is when a command hook noticed it. */
export const GapSchema = v.object({ at: Timestamp, cause: v.picklist(['absent', 'stopped', 'stuck']) });
export type Gap = v.InferOutput<typeof GapSchema>;
