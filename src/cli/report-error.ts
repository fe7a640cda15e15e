import { ADAPTERS } from '#adapters/index';
import { errorCode, errorMessage, isHarnError } from '#base/errors';
import { redactSecrets } from '#base/privacy/secrets';
import { STORE_NAME } from '#base/store/store';
import { wrap } from '#base/text/layout';
import { printableJson } from '#base/text/quote';
import { TOOL_NAMES } from '#mcp/names';
import { printToStderr } from './output.ts';

/** The MCP tool that does the work of a command. */
const TOOL_FOR_COMMAND = new Map<string | undefined, string>([
  ['checkpoint', TOOL_NAMES.create],
  ['resume', TOOL_NAMES.load],
  ['pin', TOOL_NAMES.pin],
]);

/** The CLI's error boundary: the cause and the next step, as text or, with `--json`, as JSON. */
export function reportError(error: unknown): void {
  const { code, message } = describeError(error);
  const safe = { code, message: redactSecrets(message) };
  printToStderr(wantsJson() ? printableJson({ error: safe }) : forReader(`error: ${safe.message}`));
  if (process.env.HARN_LOG === 'debug' && error instanceof Error)
    printToStderr(redactSecrets(error.stack ?? ''));
}

/** From the arguments themselves, because a usage error ends parsing before it has seen them all. */
function wantsJson(): boolean {
  const end = process.argv.indexOf('--');
  const args = process.argv.slice(2, end < 0 ? undefined : end).map((arg) => arg.toLowerCase());
  return args.some(
    (arg, index) =>
      arg === '--json' || arg === '--format=json' || (arg === '--format' && args[index + 1] === 'json'),
  );
}

/** In a pipe or a log each sentence stays on one line, where a search finds it. */
function forReader(text: string): string {
  return process.stderr.isTTY ? wrap(text) : text;
}

function describeError(error: unknown): { code: string; message: string } {
  const message = errorMessage(error);
  if (isHarnError(error)) return { code: error.code, message };
  const code = errorCode(error) ?? 'unexpected';
  if (['EACCES', 'EPERM', 'EROFS'].includes(code)) return describeDenial(message);
  if (['ENOSPC', 'EDQUOT'].includes(code))
    return { code: 'disk_full', message: `${message}\nFree some disk space and try again.` };
  return { code, message: `${message}\nSet HARN_LOG=debug to see where this happened.` };
}

/** A host starts its MCP servers outside the sandbox that confines its agent's commands. */
function describeDenial(message: string): { code: string; message: string } {
  const host = ADAPTERS.find((adapter) => adapter.isSandboxed?.(process.env));
  if (!host || !message.includes(STORE_NAME))
    return { code: 'access_denied', message: `${message}\nCheck that you may write there.` };
  const tool = TOOL_FOR_COMMAND.get(process.argv[2]);
  const advice = tool
    ? `Call harn's MCP tool ${tool} instead, which runs outside it`
    : `Run this command outside it. To save a checkpoint, call harn's MCP tool ${TOOL_NAMES.create}`;
  return {
    code: 'sandbox_denied',
    message: `${message}\nThe write to harn's store was denied inside ${host.label}'s sandbox. ${advice}; if that tool is missing, ask the user to run \`harn init --mcp\`.`,
  };
}
