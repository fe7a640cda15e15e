import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agent as play, scratch } from '../support/index.ts';

function exported(box, ...flags) {
  box.harn(['export', '--output', box.path('../export.md'), ...flags]);
  return box.read('../export.md');
}

const document = (box) => box.read(box.json(['handoff', 'save', '--new']).path);

function working() {
  const box = scratch();
  const agent = play(box, 'claude-code', 'first');
  agent.prompt('Add retries');
  return { box, agent };
}

test('an export has the pins of today, not those of the checkpoint', () => {
  const { box, agent } = working();
  agent.harn(['pin', 'Rule alpha']);
  agent.harn(['checkpoint']);
  agent.harn(['unpin', '1']);
  agent.harn(['pin', 'Rule beta']);
  const text = exported(box, '--include-prompts');
  expect(text).toContain('Rule beta');
  expect(text).not.toContain('Rule alpha');
  expect(exported(box)).not.toContain('Rule beta');
});

test('a push shows in an export and in a document, with no checkpoint before them', () => {
  const { box, agent } = working();
  agent.shell('git push origin main');
  expect(exported(box)).toMatch(/push.*main/);
  expect(document(box)).toMatch(/push.*main/);
});

test('an export tells of an edit made after a check and its checkpoint', () => {
  const { box, agent } = working();
  agent.shell('npm test');
  agent.harn(['checkpoint']);
  agent.edit('late.ts');
  expect(exported(box)).toMatch(/passed `npm test`.*1 file/);
});

test('a path that was excluded after its edit is named nowhere', () => {
  const { box, agent } = working();
  agent.edit('clients/x.ts');
  agent.edit('kept.ts');
  agent.preCompact();
  box.write('.harnery.yaml', 'privacy:\n  exclude_paths: ["clients/**"]\n');
  const next = play(box, 'codex', 'second');
  for (const text of [
    agent.finishCompaction(),
    next.harn(['resume', '--full', '--json']),
    exported(box),
    document(box),
  ]) {
    expect(text).toContain('kept.ts');
    expect(text).not.toContain('clients/');
  }
});

test('a Claude Code payload that gains a timestamp is still recorded', () => {
  const { agent } = working();
  agent.send('UserPromptSubmit', {
    prompt: 'Use jitter',
    timestamp: '2026-01-01T00:00:00Z',
    transcript_path: '/p/first.jsonl',
  });
  expect(agent.compact()).toContain('Use jitter');
});

test('an entry of an unknown type is skipped and kept, and state of another fold is rebuilt', () => {
  const { box, agent } = working();
  agent.harn(['checkpoint']);
  const journal = box.files('.harnery').find((file) => file.endsWith('journal.jsonl'));
  const later = '{"schema_version":1,"type":"from_later","at":"2026-01-01T00:00:00.000Z"}\n';
  for (const log of [journal, '.harnery/events.jsonl']) fs.appendFileSync(box.path(log), later);
  agent.prompt(`Use jitter. ${'More words. '.repeat(500)}`);
  agent.harn(['checkpoint']);
  const cache = journal.replace('journal.jsonl', 'state.json');
  box.write(
    cache,
    box
      .read(cache)
      .replace(/"fold_version":\d+/, '"fold_version":0')
      .replace('Add retries', 'Stale words'),
  );

  expect(agent.status().warnings).toEqual([]);
  expect(box.tryHarn(['doctor']).stdout).not.toMatch(/damaged|newer/i);
  expect(box.harn(['task', 'create', 'Retries'])).toContain('CTX-0001');
  expect(agent.compact()).not.toContain('Stale words');
  expect(box.read(journal)).toContain(later);
});

test('every format agrees on pins, checks, effects and files, for any history', () => {
  const step = fc.tuple(
    fc.constantFrom('pin', 'unpin', 'edit', 'check', 'push', 'checkpoint', 'exclude'),
    fc.integer({ min: 0, max: 2 }),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 7, maxLength: 10 }), (steps) => {
      const { box, agent } = working();
      agent.harn(['checkpoint']);
      const truth = { pins: [], files: new Set(), pushes: new Set(), check: undefined, isAged: false };
      let excluded: number | undefined;
      for (const [kind, n] of steps) {
        if (kind === 'checkpoint') agent.harn(['checkpoint']);
        else if (kind === 'pin' && !truth.pins.includes(`rule-${n}`)) {
          agent.harn(['pin', `rule-${n}`]);
          truth.pins.push(`rule-${n}`);
        } else if (kind === 'unpin' && truth.pins.shift()) agent.harn(['unpin', '1']);
        else if (kind === 'edit' && n !== excluded) {
          agent.edit(`file-${n}.ts`);
          truth.files.add(`file-${n}.ts`);
          truth.isAged = true;
        } else if (kind === 'check') {
          agent.shell('npm test', { exit: n });
          Object.assign(truth, { check: n === 0 ? 'passed' : 'FAILED', isAged: false });
        } else if (kind === 'push') {
          agent.shell(`git push origin branch-${n}`);
          truth.pushes.add(`branch-${n}`);
        } else if (kind === 'exclude' && excluded === undefined) {
          excluded = n;
          box.write('.harnery.yaml', `privacy:\n  exclude_paths: [file-${n}.ts]\n`);
          truth.files.delete(`file-${n}.ts`);
        }
      }
      const formats = [
        exported(box, '--include-prompts'),
        box.json(['checkpoint', 'show', '--briefing']).briefing,
        box.harn(['resume']),
        box.harn(['handoff', '--to', 'codex', '--print']),
        document(box),
      ];
      for (const text of formats) {
        const named = (pattern) => new Set(text.match(pattern));
        expect(named(/rule-\d/g)).toEqual(new Set(truth.pins));
        expect(named(/file-\d\.ts/g)).toEqual(truth.files);
        expect(named(/branch-\d/g)).toEqual(truth.pushes);
        const [, verdict, age] = /(passed|FAILED) `npm test`(.*)/.exec(text) ?? [];
        expect(verdict).toBe(truth.check);
        if (verdict) expect(/\d files?/.test(age)).toBe(truth.isAged);
      }
    }),
    { seed: 12, numRuns: 6, endOnFailure: true },
  );
});
