import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';

test("Git's log drawn as a graph is a paste, and what is typed around it is the user's", () => {
  const session = agent(scratch());
  session.prompt(
    [
      'Why are there two commits?',
      '* commit 27ec4a5 (HEAD -> main)',
      '| Author: A <a@example.com>',
      '| ',
      '|     Always retry on 503',
      '| ',
      '* commit 2054eaa',
      '  Author: A <a@example.com>',
      '  ',
      '      Never cache tokens',
      'Squash them, and keep the dates.',
    ].join('\n'),
  );
  const said = session.compact().match(/^>.*/gm).join('\n');
  expect(said).toBe('> Why are there two commits?\n> Squash them, and keep the dates.');
});
