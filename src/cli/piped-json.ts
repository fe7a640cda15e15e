import { HarnError } from '#base/errors';
import { decodeText } from '#base/store/files';
import { warn } from './output.ts';

const FIRST_BYTE_SECONDS = 4;
const NEXT_BYTE_SECONDS = 30;
const MAX_BYTES = 8 * 1024 * 1024;

/**
 * The JSON text on stdin, if any. An agent's shell may leave stdin open for ever, before or after the JSON, so
 * this ends at a whole object and gives up on silence. With `isPromised` it waits however long that takes.
 */
export async function readPipedJson(isPromised: boolean): Promise<string | undefined> {
  const { stdin } = process;
  if (stdin.isTTY && !isPromised) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  let timer: NodeJS.Timeout | undefined;
  const ending = await new Promise<'done' | 'silence' | 'too_large'>((resolve, reject) => {
    const waitFor = (seconds: number): void => {
      clearTimeout(timer);
      if (!isPromised) timer = setTimeout(resolve, seconds * 1000, 'silence');
    };
    waitFor(FIRST_BYTE_SECONDS);
    stdin.on('error', reject).on('end', () => resolve('done'));
    stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      waitFor(NEXT_BYTE_SECONDS);
      if (size > MAX_BYTES) resolve('too_large');
      else if (chunk.includes('}') && isJson(Buffer.concat(chunks).toString().trim())) resolve('done');
    });
  }).finally(() => {
    clearTimeout(timer);
    stdin.destroy();
  });
  if (ending === 'too_large')
    throw new HarnError('bad_input', `The input on stdin is over ${MAX_BYTES} bytes. Shorten it.`);
  const text = decodeText(Buffer.concat(chunks), 'The input on stdin').trim();
  if (text === '' && isPromised)
    throw new HarnError('bad_input', 'Nothing came on stdin. Pipe the JSON in, or leave out --stdin.');
  if (text === '' && ending === 'silence')
    warn(
      `nothing came on stdin in ${FIRST_BYTE_SECONDS} s, so it was not used. --stdin waits for a slow pipe.`,
    );
  return text || undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
