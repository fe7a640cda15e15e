import { describe, expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { briefingsIn, REAL_HOSTS, realCodex } from './support/index.ts';

const GOAL = 'Add retry with backoff to the HTTP client';
const HOSTILE = `it's "retries"; $(touch made) \`touch made\``;
const SECTIONS = { goal: GOAL, state: 'Backoff is in', decisions: ['Full jitter'], next: ['Wire the flags'] };

const writtenByAgent = (box) => box.capsules().filter(({ author }) => author === 'agent');

/** Does as a skill says: runs its shell block, with the blanks that the host leaves filled in. */
function followSkill(host, command, argument) {
  return {
    from(request) {
      const blocks = [...request.matchAll(/```sh\n([\s\S]*?)```/g)].map(([, block]) => block);
      const block = blocks.findLast((each) => each.includes(command)) ?? 'echo the skill was not injected';
      return host.shell(
        block
          .replace("(the user's argument)", () => argument)
          .replace(/^\{"goal".*/m, JSON.stringify(SECTIONS)),
      );
    },
  };
}

describe.each(REAL_HOSTS)('%s', (_, realHost) => {
  test('calls the MCP tools as its own session, also after /clear', async () => {
    const box = scratch();
    const host = await realHost(box);
    box.commit('Add a folder', { 'sub/file.txt': '' });
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
    const session = await host.open({ cwd: 'sub' });
    host.model.script(host.mcp('create_checkpoint', { message: 'Backoff is in', next: ['Wire the flags'] }));
    await session.prompt(GOAL);
    const [first] = writtenByAgent(box);
    expect(first).toMatchObject({ session: { adapter: host.id }, work: { objective: GOAL } });
    expect(host.model.turns().at(-1)).toContain(`Saved checkpoint 1: ${first.capsule_id}`);

    await session.clear();
    host.model.script(
      host.mcp('load_checkpoint', { id: first.capsule_id }),
      host.mcp('pin', { text: 'Never edit vendor/' }),
      host.mcp('create_checkpoint', {}),
    );
    await session.prompt('Pick that up again');
    await session.compact();
    await session.prompt('continue');
    await session.close();
    const [, second] = writtenByAgent(box);
    expect(second.session.session_id).not.toBe(first.session.session_id);
    expect(second.work.current_request).toBe('Pick that up again');
    const [briefing] = briefingsIn(host.model.firstAfterCompaction());
    for (const fact of [GOAL, 'Wire the flags', 'Never edit vendor/']) expect(briefing).toContain(fact);
  });

  test('finds the MCP server and the skills of --global', async () => {
    const box = scratch();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--mcp', '--global', '--yes'], { env: host.env });
    host.model.script(host.mcp('create_checkpoint', { message: 'From anywhere' }));
    await host.startOneShot(`${host.skillPrefix}harn-checkpoint`).done;
    expect(host.model.turns()[0]).toContain('harn handoff save');
    expect(writtenByAgent(box)).toMatchObject([{ message: 'From anywhere', session: { adapter: host.id } }]);
  });

  test('saves and loads a handoff through the two skills, which the model is not told of', async () => {
    const box = scratch();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--yes']);
    const invoke = async (session, skill, command, argument) => {
      host.model.script(followSkill(host, command, argument));
      await session.prompt(`${host.skillPrefix}${skill} ${argument}`.trim());
      return host.model.turns().at(-1);
    };
    const session = await host.open();
    await session.prompt(GOAL);
    expect(host.model.requests.map(({ text }) => text).join()).not.toContain('harn-checkpoint');
    const saved = await invoke(session, 'harn-checkpoint', 'handoff save', 'retries');
    const [document] = box.files('docs/context/checkpoints');
    expect(document).toMatch(/\/\d{4}-\d\d-\d\d-retries\.md$/);
    expect(saved).toContain(document);
    await invoke(session, 'harn-checkpoint', 'handoff save', HOSTILE);
    await invoke(session, 'harn-checkpoint', 'handoff save', '');
    expect(box.files('docs/context/checkpoints')).toHaveLength(3);
    expect(box.exists('made')).toBe(false);
    await session.close();

    box.write('later.txt', 'written after the handoff');
    const later = await host.open();
    const loaded = await invoke(later, 'harn-checkpoint-from', 'handoff load', 'retries');
    await later.close();
    for (const fact of ['Full jitter', 'Wire the flags', 'later.txt']) expect(loaded).toContain(fact);
  });
});

test.each([
  ['a subdirectory', 'sub'],
  ['a linked worktree', '../linked'],
])(
  "in %s Codex's sandbox denies the CLI a write, and the MCP tool that the error names works",
  async (_, cwd) => {
    const box = scratch();
    const host = await realCodex(box);
    box.commit('Add a folder', { 'sub/file.txt': '' });
    box.git('worktree', 'add', '--quiet', '../linked');
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes'], { cwd });
    const useNamedTool = (request) =>
      host.mcp(/denied inside Codex's sandbox\. Call harn's MCP tool (\w+)/.exec(request)?.[1], {
        message: 'By MCP',
      });
    host.model.script(host.shell('harn checkpoint create "By the CLI"'), { from: useNamedTool });
    await host.startOneShot(GOAL, { cwd }).done;
    expect(host.model.turns()[1]).toContain('MCP tool create_checkpoint');
    expect(writtenByAgent(box).map(({ message }) => message)).toEqual(['By MCP']);
  },
);
