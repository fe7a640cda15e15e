/** The agent works on one turn in so many, and only answers on the others. */
const WORK_EVERY = 6;
const FOLDERS = ['api/handlers', 'core/services', 'jobs/workers', 'ui/components'];
const NAMES = ['accounts', 'notifications', 'scheduling', 'validation', 'reporting'];

/** What a host would report of a session, as events. A turn with no reply of its own gets a stock one. */
export function eventsOf({ turns }) {
  return turns.flatMap(({ prompt, steps }, at) => {
    const hasReply = steps.some(({ kind }) => kind === 'reply');
    const details = [
      { type: 'prompt', text: prompt },
      ...(at % WORK_EVERY === 0 ? work(at / WORK_EVERY) : []),
      ...steps.map(detailOf),
      ...(hasReply ? [] : [{ type: 'reply', text: stockReply(at) }]),
    ];
    return details.map((detail) => ({ turnId: `turn-${at}`, detail }));
  });
}

function detailOf({ kind, text }) {
  const [first, ...rest] = text.split('\n');
  const decided = (decision) => ({
    type: 'actions',
    actions: [{ type: 'decisions', decisions: [decision] }],
  });
  return {
    reply: { type: 'reply', text },
    report: { type: 'subagent_report', text },
    aside: { type: 'prompt', text },
    answer: decided({ type: 'answer', question: first, answer: rest.join('\n') }),
    refusal: decided({ type: 'refusal', call: first, feedback: rest.join('\n') }),
  }[kind];
}

function stockReply(turn) {
  return [
    `I made the change in ${fileOf(turn)} and added ${2 + (turn % 7)} tests. The handler now validates its input before it opens a transaction, and the service returns a typed error where it used to throw.`,
    'One test still fails: it expects three attempts and gets four, which looks like an off-by-one in the retry loop. The loop counts the first call as a retry, so the fix is either there or in the default setting.',
    'I have not touched the documentation yet. Next I will fix the loop, run the whole suite again and then update the page on configuration.',
  ].join('\n\n');
}

function fileOf(round) {
  return `${FOLDERS[round % FOLDERS.length]}/${NAMES[round % NAMES.length]}`;
}

/** Enough to give every other section of the briefing something to say. */
function work(round) {
  const file = fileOf(round);
  const tool = (action) => ({ type: 'tool', tool: 'Tool', action });
  const shell = (command, exitCode, output) => tool({ type: 'command', command, exitCode, output });
  const failure = `FAIL test/${file}.test.ts > retries a failed call\nAssertionError: expected 4 to be 3\nTests  1 failed | 41 passed (42)`;
  const typeError = `src/${file}.ts(14,7): error TS2322: Type 'string' is not assignable to type 'number'.`;
  const message = `Rework ${file}`;
  const items = Object.entries({
    [message]: 'completed',
    'Cover the empty case with a test': 'completed',
    'Fix the off-by-one in the retry loop': 'in_progress',
    'Update the documentation': 'pending',
  }).map(([text, status], id) => ({ id: String(id), text, status }));
  const commit = (0xa000000 + 7919 * round).toString(16);
  return [
    tool({ type: 'edit', paths: [`src/${file}.ts`, `test/${file}.test.ts`] }),
    round % 2 === 0
      ? shell('npm test', 1, failure)
      : shell('npm run lint', 0, 'Checked 42 files. No fixes applied.'),
    ...(round % 5 === 0 ? [shell('npx tsc --noEmit', 2, typeError)] : []),
    ...(round % 4 === 3
      ? [
          shell(`git commit -am "${message}"`, 0, `[main ${commit}] ${message}`),
          tool({ type: 'checklist', items }),
        ]
      : []),
  ];
}
