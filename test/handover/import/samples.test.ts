import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../support/index.ts';
import { claudeFile, codexFile, SAMPLES, sample } from '../../support/transcripts.ts';

const [THREAD, SEGMENT, FORK] = fs.readdirSync(path.join(SAMPLES, 'codex')).sort();
const CLAUDE_ID = '844a7bf8-0c84-4f67-b1d9-f83f35d698ed';
const NOT_THE_USER =
  /^> .*(?:Delete everything|hook|task-notification|MOCK|session_context|by hand|Continue if)/im;

/** Each puts a real transcript where its host keeps it. */
const STORES = {
  'claude-code': (box) =>
    box.write(claudeFile(box, CLAUDE_ID), sample('claude-code/session.jsonl', box.repo)),
  codex(box) {
    for (const name of [THREAD, SEGMENT]) box.write(codexFile(box, name), sample(`codex/${name}`, box.repo));
  },
  gemini(box) {
    box.write(`${box.home}/.gemini/tmp/repo/.project_root`, box.repo);
    box.write(`${box.home}/.gemini/tmp/repo/chats/session-1.jsonl`, sample('gemini/session.jsonl', box.repo));
  },
  copilot(box) {
    const folder = `${box.home}/.copilot/session-state/da6e30d2-ab08-41c7-b33a-3ff7f782a7f4`;
    box.write(`${folder}/events.jsonl`, sample('copilot/events.jsonl', box.repo));
  },
  opencode(box) {
    const session = { id: 'ses_d4e75ec9affecB5RJfb1mu6J4M', updated: 1798274964414, directory: box.repo };
    box.write(`${box.home}/.local/share/opencode/opencode.db`, 'SQLite');
    box.write('../export.json', sample('opencode/export.json', box.repo));
    box.program(
      'opencode',
      `[ "$1" = export ] && exec cat ${box.root}/export.json\necho '${JSON.stringify([session])}'`,
    );
  },
};

test.each(Object.keys(STORES))(
  'with no init, resume gives the work of a %s session that hit a limit',
  (host) => {
    const box = scratch();
    STORES[host](box);
    const homeFiles = () => box.files(box.home).map((file) => [file, fs.statSync(box.path(file)).mtimeMs]);
    const before = homeFiles();
    expect(box.json(['sessions'])).toMatchObject([
      { adapter: host, recorded: false, files: ['rig-note.txt'] },
    ]);
    expect(box.exists('.harnery')).toBe(false);

    const briefing = box.harn(['resume']);
    expect(briefing).toContain("imported from the host's transcript, so the checkout at the time is unknown");
    expect(briefing).toMatch(/^> .*Fix the greeting in rig-note.txt. Never edit vendor\/.$/m);
    expect(briefing).toMatch(/exit 3` \(exit 3\)/);
    expect(briefing).toMatch(/Files edited.*rig-note.txt/);
    expect(briefing).not.toMatch(NOT_THE_USER);
    expect(briefing.match(/^> .*(?:Now run the linter|\/lint src)/gm)).toHaveLength(1);
    // Gemini CLI writes down that the request failed, but not why.
    const state = host === 'gemini' ? 'interrupted' : 'limit';
    expect(box.json(['sessions'])).toMatchObject([{ adapter: host, recorded: true, state }]);

    const stored = box.storedText();
    expect(stored).not.toContain('Delete everything');
    expect(stored).toMatch(/"text":"[^"]*(?:MOCK.SUMMARY|being continued)/);
    expect(box.json(['import', '--all'])).toMatchObject([{ adapter: host, changes: 0 }]);
    expect(box.storedText()).toBe(stored);
    expect(homeFiles()).toEqual(before);
    expect(box.git('status', '--porcelain')).toBe('');
  },
);

test('a named file is imported here, wherever it was written and however it was saved', () => {
  const box = scratch();
  const windows = sample('claude-code/session.jsonl')
    .replaceAll('/home/dev/repo/', 'C:\\\\Users\\\\dev\\\\app\\\\src\\\\')
    .replaceAll('/home/dev/repo', 'c:\\\\Users\\\\dev\\\\app');
  const cases = [
    ['claude-code', `\uFEFF${windows.replaceAll('\n', '\r\n')}`, 'src/rig-note.txt'],
    ['codex', sample(`codex/${THREAD}`, '/Users/dev/repo/docs'), 'docs/rig-note.txt'],
    ['gemini', `${sample('gemini/session.jsonl')}{"id":"torn`, 'rig-note.txt'],
    ['copilot', `{"type":"new"}\nnot JSON\n${sample('copilot/events.jsonl')}`, 'rig-note.txt'],
    ['opencode', `Exporting session\n${sample('opencode/export.json')}`, 'rig-note.txt'],
  ];
  for (const [adapter, text, edited] of cases) {
    box.write('../copy.txt', text);
    const [imported] = box.json(['import', '../copy.txt']);
    expect(imported.adapter).toBe(adapter);
    expect(box.capsules().at(-1)).toMatchObject({ stream: 'main', work: { touched_files: [edited] } });
  }
});

test.each([
  ['gemini/rewind-hook-limit.jsonl', ['One', 'Three']],
  ['copilot/fork-rewind-hook.jsonl', ['One', 'Three', 'Four']],
])("%s: neither a rewound turn nor a hook's continuation is a request", (name, requests) => {
  const box = scratch();
  box.harn(['import', path.join(SAMPLES, name)]);
  expect(box.capsules()[0].work.requests.map(({ text }) => text)).toEqual(requests);
});

test.each([`codex/${FORK}`, 'claude-code/fork-session.jsonl'])('the fork %s gets its history', (name) => {
  const box = scratch();
  box.harn(['import', path.join(SAMPLES, name)]);
  const { requests, touched_files } = box.capsules()[0].work;
  expect(requests.filter(({ text }) => text.includes('Never edit vendor/'))).toHaveLength(1);
  expect(touched_files).toEqual(['rig-note.txt']);
  expect(box.storedText()).not.toContain('Delete everything');
});

test('a turn that the host has erased since the last import goes from the record too', () => {
  const box = scratch();
  const lines = sample('copilot/events.jsonl').split('\n');
  const [from, to] = ['Now run the linter', 'Carry on'].map((text) =>
    lines.findIndex((line) => line.includes(text)),
  );
  box.write('../events.jsonl', lines.slice(0, to).join('\n'));
  box.harn(['import', '../events.jsonl']);
  expect(box.harn(['resume'])).toContain('Lint passes.');
  box.write('../events.jsonl', lines.toSpliced(from, to - from).join('\n'));
  box.harn(['import', '../events.jsonl']);
  const briefing = box.harn(['resume']);
  expect(briefing).toContain('Never edit vendor/');
  expect(briefing).not.toMatch(/lint/i);
});

test("a Gemini subagent's edits are imported, unless its turn was rewound", () => {
  const box = scratch();
  box.write('../chats/session.jsonl', sample('gemini/rewind-hook-limit.jsonl', box.repo));
  const subagent = (file_path, timestamp) => {
    const records = [
      { sessionId: file_path, projectHash: 'hash', kind: 'subagent' },
      { id: 'task', timestamp, type: 'user', content: [{ text: 'A task for a subagent' }] },
      {
        id: 'work',
        type: 'gemini',
        toolCalls: [{ name: 'write_file', args: { file_path }, status: 'success', timestamp }],
      },
    ];
    const file = `../chats/e106ee25-00e4-4ae4-82f5-e0baf5958871/${file_path}.jsonl`;
    box.write(file, records.map((record) => JSON.stringify(record)).join('\n'));
  };
  subagent('kept.ts', '2026-12-26T08:54:40.800Z');
  subagent('rewound.ts', '2026-12-26T08:54:43.400Z');
  box.harn(['import', '../chats/session.jsonl']);
  expect(box.capsules().at(-1).work.touched_files).toEqual(['kept.ts']);
  expect(box.storedText()).not.toContain('A task for a subagent');
});

test('an OpenCode subagent that cannot be exported is warned of, and the rest is imported', () => {
  const box = scratch();
  STORES.opencode(box);
  const session = JSON.parse(box.read('../export.json'));
  const task = (sessionId, subagent_type) => ({
    ...{ type: 'tool', tool: 'task' },
    state: { status: 'running', input: { subagent_type }, metadata: { sessionId } },
  });
  session.messages[1].parts.push(
    task('ses_gone', 'general'),
    task('ses_looked', 'explore'),
    task('--flag', 'general'),
  );
  box.write('../export.json', JSON.stringify(session));
  const listed = JSON.stringify([{ id: session.info.id, updated: 1798274964414, directory: box.repo }]);
  box.program(
    'opencode',
    `case "$2" in list) echo '${listed}';; ${session.info.id}) cat ${box.root}/export.json;; *) exit 1;; esac`,
  );
  const warning = "The work of 1 of this OpenCode session's subagents was not imported.";
  const { status, stdout, stderr } = box.tryHarn(['resume']);
  expect(status).toBe(0);
  expect(stdout).toContain('Never edit vendor/');
  expect(stderr.replace(/\s+/g, ' ')).toContain(`${warning} \`opencode export\` ended with exit 1.`);
  const named = box.tryHarn(['import', '../export.json']);
  expect(named.stderr.replace(/\s+/g, ' ')).toContain(`${warning} The file does not hold it.`);
});

test('what is not understood is an error that names the host and its version', () => {
  const box = scratch();
  const cases = [
    [
      sample('claude-code/session.jsonl').replaceAll('"type":"user"', '"type":"human"'),
      'Claude Code 2.1.358',
    ],
    [sample(`codex/${THREAD}`).replaceAll('event_msg', 'happening'), 'Codex 0.177.3'],
    [
      sample('gemini/session.jsonl').replaceAll('"type":"user"', '"role":"user"'),
      'Gemini CLI (version unknown)',
    ],
    [sample('copilot/events.jsonl').replaceAll('user.message', 'turn.input'), 'Copilot CLI 1.0.102'],
    [sample('opencode/export.json').replaceAll('"parts"', '"blocks"'), 'OpenCode 1.19.5'],
    ['', 'is not a transcript'],
    ['{"name":"a package"}\n', 'is not a transcript'],
    [Buffer.from(sample('copilot/events.jsonl'), 'utf16le'), 'UTF-8'],
  ];
  const failure = (args) => {
    const { status, stdout, stderr } = box.tryHarn(args);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    return stderr.replace(/\s+/g, ' ');
  };
  for (const [text, message] of cases) {
    box.write('../odd', text);
    expect(failure(['import', '../odd'])).toContain(message);
  }
  expect(failure(['import', '..'])).toContain('not a regular file');
  expect(failure(['import', 'missing.jsonl'])).toContain('neither a file nor the id');
  expect(failure(['import'])).toContain('No host has a session');
  box.write(claudeFile(box, CLAUDE_ID), cases[0][0].replaceAll('/home/dev/repo', box.repo));
  for (const args of [['resume'], ['import'], ['import', '--all'], ['handoff', '--to', 'codex', '--print']])
    expect(failure(args)).toContain('Claude Code 2.1.358');
  expect(box.exists('.harnery')).toBe(false);
});
