import { CommanderError } from 'commander';
import { errorCode, errorMessage, isHarnError } from '../errors.ts';
import { redactSecrets } from '../privacy/secrets.ts';
import { printable, printableJson } from '../text/quote.ts';

/** The CLI's error boundary: the cause and the next step, as text or, with `--json`, as JSON. */
export function reportError(error: unknown): void {
  const { code, message } = describeError(error);
  const safe = { code, message: redactSecrets(message) };
  const wantsJson = process.argv.includes('--json') || /--format[ =]json\b/i.test(process.argv.join(' '));
  process.stderr.write(
    `${wantsJson ? printableJson({ error: safe }) : printable(`error: ${safe.message}`)}\n`,
  );
  if (process.env.HARN_LOG === 'debug' && error instanceof Error)
    process.stderr.write(`${redactSecrets(error.stack ?? '')}\n`);
}

function describeError(error: unknown): { code: string; message: string } {
  const message = errorMessage(error);
  if (isHarnError(error)) return { code: error.code, message };
  if (error instanceof CommanderError)
    return { code: 'usage', message: `${message.replace(/^error: /, '')}\nAdd --help to see the usage.` };
  const code = errorCode(error) ?? 'unexpected';
  if (['EACCES', 'EPERM', 'EROFS'].includes(code))
    return { code: 'access_denied', message: `${message}\nCheck that you may write there.` };
  if (['ENOSPC', 'EDQUOT'].includes(code))
    return { code: 'disk_full', message: `${message}\nFree some disk space and try again.` };
  return { code, message: `${message}\nSet HARN_LOG=debug to see where this happened.` };
}
