import * as z from 'zod';
import { HarnError } from '#base/errors';
import type { Call } from './call.ts';

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  readOnly: boolean;
  inputSchema: z.ZodType<Input>;
  /** Gives the text for the agent. */
  run(call: Call, input: Input): Promise<string>;
}

/** Types `run`'s input by the schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}

export const SessionInput = z
  .string()
  .optional()
  .describe('Leave this out. Give your session id only if an error says that several sessions are live.');

export const ONLY_SHARED =
  'This server was started without --include-private, so it reads only shared checkpoints and the reports that were written through it.';

export function requirePrivate({ includePrivate }: Call, what: string): void {
  if (includePrivate) return;
  throw new HarnError('private', `${what} private. ${ONLY_SHARED} Only the user can change that.`);
}
