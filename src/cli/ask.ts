import { wrap } from '#base/text/layout';

/** Asks on the terminal. Gives undefined when there is none to ask on. */
export async function ask(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D are an empty answer. They reject the question, or close the interface and leave it pending.
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve(''));
    terminal.question(`${wrap(question)} `).then(resolve, () => resolve(''));
  });
  terminal.close();
  return answer.trim();
}

export async function confirm(question: string): Promise<boolean | undefined> {
  const answer = await ask(`${question} [y/N]`);
  return answer === undefined ? undefined : /^y(?:es)?$/i.test(answer);
}
