import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, CLI, HOOK_FILES, scratch } from '../../support/index.ts';
import { doctor, editJson } from './run-doctor.ts';

/** Wires a host with its first event only, since doctor runs every command that it finds. */
function wired(host, flags = []) {
  const box = scratch();
  box.harn(['init', '--adapter', host, '--yes', ...flags]);
  if (flags.length === 0)
    editJson(box, HOOK_FILES[host], (settings) => {
      settings.hooks = { SessionStart: settings.hooks.SessionStart };
    });
  return box;
}

test("Claude Code: a value that voids the settings, and a server's policy", () => {
  const box = wired('claude-code');
  editJson(box, HOOK_FILES['claude-code'], (settings) =>
    Object.assign(settings, { permissions: { allow: 'Bash' } }),
  );
  box.write('../home/.claude/remote-settings.json', '{"allowManagedHooksOnly": true}');
  expect(doctor(box).message('host_settings')).toMatch(
    /allowManagedHooksOnly.*\n.*the value of permissions.allow/,
  );
});

test('Codex: a handler that voids the file, and the feature under either name, in either place', () => {
  const box = wired('codex');
  editJson(box, HOOK_FILES.codex, ({ hooks }) =>
    Object.assign(hooks, { Stop: [{ hooks: [{ type: 'http' }] }] }),
  );
  box.write('../home/.codex/config.toml', 'features.codex_hooks = false\n');
  expect(doctor(box).message('host_settings')).toMatch(/unknown type "http".*\n.*features.codex_hooks in/);
  box.write('.codex/config.toml', 'features.hooks = true\n');
  expect(doctor(box).message('host_settings')).not.toContain('features');
  box.write('.codex/config.toml', 'features.hooks = false\n');
  expect(doctor(box).message('host_settings')).toMatch(/features.hooks in .*repo/);
});

test("an administrator's policies, and a login shell that cannot run the hooks", ({ skip }) => {
  const box = wired('claude-code');
  box.harn(['init', '--adapter', 'codex', '--yes']);
  box.write('../etc/passwd', `root:x:0:0::${box.home}:/usr/bin/pwsh\n`);
  box.write('../etc/codex/requirements.toml', 'allow_managed_hooks_only = true\n');
  box.write(
    '../etc/claude-code/managed-settings.json',
    '{"disableAllHooks": true, "allowManagedHooksOnly": true}',
  );
  box.write('../etc/claude-code/managed-settings.d/10.json', '{"strictPluginOnlyCustomization": ["hooks"]}');
  const run = (args) =>
    box.run('unshare', ['-rm', 'sh', '-c', 'mount --bind ../etc /etc && exec node "$@"', 'sh', CLI, ...args]);
  if (run(['--version']).status !== 0) skip('No mount namespace can be made here.');
  const report = doctor(box, { run });
  expect(report.message('host_settings').match(/(?<=by )\w+/g)).toEqual([
    'disableAllHooks',
    'allowManagedHooksOnly',
    'strictPluginOnlyCustomization',
    'allow_managed_hooks_only',
  ]);
  expect(report.message('shell')).toContain('/usr/bin/pwsh, which cannot run');
  expect(run(['init', '--adapter', 'codex', '--yes']).stderr).toContain('pwsh');
});

test("Codex's approval is found when its home is a link", () => {
  const box = scratch();
  fs.mkdirSync(box.path('../real'));
  fs.symlinkSync(box.path('../real'), box.path('../link'));
  const env = { CODEX_HOME: box.path('../link') };
  box.harn(['init', '--adapter', 'codex', '--global', '--yes'], { env });
  const [{ hooks }] = JSON.parse(box.read('../real/hooks.json')).hooks.Stop;
  const { command, timeout, type } = hooks[0];
  const identity = JSON.stringify({ event_name: 'stop', hooks: [{ async: false, command, timeout, type }] });
  const hash = createHash('sha256').update(identity).digest('hex');
  box.write(
    '../real/config.toml',
    `[hooks.state."${box.path('../real')}/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:${hash}"\n`,
  );
  expect(doctor(box, { env }).message('approval')).toMatch(/no approval of SessionStart(?!.* Stop,)/);
});

test('a host that ran without firing a hook is a problem, unless it started before it was wired', () => {
  const box = wired('claude-code');
  const transcript = (id) => `../home/.claude/projects/${box.repo.replace(/[^a-zA-Z0-9]/g, '-')}/${id}.jsonl`;
  box.write(transcript('before'), '{}\n');
  fs.utimesSync(box.path(transcript('before')), 1e9, 1e9);
  fs.utimesSync(box.path(HOOK_FILES['claude-code']), 1.1e9, 1.1e9);
  expect(doctor(box).found).toContain('pending firing');
  box.write(transcript('after'), '{}\n');
  const report = doctor(box);
  expect(report.problems).toContain('firing');
  expect(report.message('firing')).toMatch(/Claude Code ran here .* but no hook fired/);

  agent(box, 'claude-code', 'after').start();
  expect(doctor(box).problems).not.toContain('firing');
  fs.rmSync(box.path('.harnery'), { recursive: true });
  expect(doctor(box).found).toEqual(expect.arrayContaining(['pending firing', 'warning deleted']));
  box.harn(['checkpoint']);
  box.harn(['forget', '--all']);
  expect(doctor(box).found.join()).not.toMatch(/problem firing|deleted/);
});
