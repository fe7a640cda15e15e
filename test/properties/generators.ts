import fc from 'fast-check';
import { onTestFinished, vi } from 'vitest';
import { locate } from '../../src/base/project/locate.ts';
import { openProject } from '../../src/base/project/project.ts';
import { entriesFor } from '../../src/session/record/record.ts';

export const anyJson = fc.oneof(
  fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 }),
  fc.constantFrom('__proto__', 'constructor', '', '\0', '\ud83d', -1, 0.5, 1e308, null, [null], {
    toString: 1,
  }),
);

/** Every part of a JSON value, as its parent and its key. */
export const places = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
    : [];

/** Opens a scratch repository in this process, under the scratch environment. */
export function openInProcess(box) {
  for (const [name, value] of Object.entries({ ...box.env, XDG_CONFIG_HOME: undefined }))
    vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return openProject(locate(box.repo));
}

/** Among these are the characters that grow most in JSON, in UTF-8 and in quoting. */
const unit = fc.oneof(
  fc.constantFrom('\x01', '"', '\\', '\n', '\u2028', '語', '🔑', '\ud83d', '`', 'Never edit vendor/. ', 'a'),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 8 }),
  fc.lorem({ mode: 'sentences', maxCount: 2 }),
);

export const textUpTo = (length) =>
  fc
    .tuple(unit, fc.constantFrom(0.001, 0.02, 0.2, 1))
    .map(([piece, share]) => piece.repeat(Math.ceil((length * share) / piece.length)).slice(0, length));

/** Up to `most` distinct texts. */
export const textsUpTo = (most, length) =>
  fc
    .tuple(textUpTo(length), fc.constantFrom(1, 5, most))
    .map(([text, amount]) => Array.from({ length: amount }, (_, index) => `${index}${text}`));

export const identifier = textUpTo(256).map((text) => text.toWellFormed());

export async function recorded(project, detail) {
  const entries = await entriesFor(
    project,
    { cwd: project.worktree, detail },
    { at: '', modifiedAt: () => null },
  );
  return entries.map(({ at: _, ...body }) => body);
}

/** What hooks would append for one event, as journal entries without their times, or a promise of them. */
export function recordedEvent(project, { longest, most }) {
  const record = (detail) => recorded(project, detail);
  const tool = (tool, action) => record({ type: 'tool', tool, action });
  const status = fc.constantFrom('pending', 'in_progress', 'completed', 'deleted');
  const program = fc.constantFrom('npm test', 'git push origin', 'cargo build', 'ls');
  return fc.oneof(
    textUpTo(longest).map((text) => record({ type: 'prompt', text })),
    textsUpTo(most, 300).map((texts) =>
      Promise.all(texts.map((text) => record({ type: 'prompt', text }))).then((lists) => lists.flat()),
    ),
    textUpTo(longest).map((text) => record({ type: 'reply', text })),
    fc.tuple(identifier, textsUpTo(most, 300)).map(([name, paths]) => tool(name, { type: 'edit', paths })),
    fc
      .tuple(program, textsUpTo(12, 400), textUpTo(2000), fc.constantFrom(0, 1, undefined), fc.boolean())
      .map(([start, ends, output, exitCode, background]) =>
        Promise.all(
          ends.map((end) =>
            tool('Bash', { type: 'command', command: `${start} ${end}`, output, exitCode, background }),
          ),
        ).then((lists) => lists.flat()),
      ),
    fc
      .tuple(textsUpTo(most, 400), status)
      .map(([texts, status]) =>
        tool('Todo', { type: 'checklist', items: texts.map((text, id) => ({ id: `${id}`, text, status })) }),
      ),
    status.map((status) => tool('Task', { type: 'checklist_item', item: { id: '1', status } })),
    identifier.map((cause) => [{ type: 'failure', cause, model_unavailable: true }]),
    identifier.map((model) => [{ type: 'identity', session_id: 's', adapter: null, worktree: '/', model }]),
    textUpTo(1000).map((text) => [{ type: 'pin', id: '0'.repeat(26), text }]),
    fc.nat().map((used_tokens) => [{ type: 'usage', usage: { used_tokens, source: 'payload' } }]),
    fc.constantFrom('compacting', 'compacted', 'briefed', 'session_end').map((type) => [{ type }]),
  );
}
