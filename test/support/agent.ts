import { succeeded } from './scratch.ts';

export const HOOK_FILES = {
  'claude-code': '.claude/settings.local.json',
  codex: '.codex/hooks.json',
  cursor: '.cursor/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/harn.json',
  opencode: '.opencode/plugins/harn.js',
};
const SESSION_VARIABLES = {
  'claude-code': 'CLAUDE_CODE_SESSION_ID',
  codex: 'CODEX_SESSION_ID',
  cursor: 'CURSOR_CONVERSATION_ID',
};

/** The commands that a hook settings file holds for an event. */
export function installedCommands(box, file, event) {
  if (file.endsWith('.js'))
    return [JSON.parse(/HARN_COMMANDS = (\{.*?\n\});/s.exec(box.read(file))[1])[event]];
  const entries = JSON.parse(box.read(file).trimStart()).hooks?.[event] ?? [];
  return entries.flatMap((entry) => entry.hooks ?? [entry]).map((handler) => handler.command ?? handler.bash);
}

/** Plays a Claude Code or Codex session through the hook commands exactly as `init` installed them. */
export class Agent {
  constructor(box, host, id, { cwd = '.', env = {}, agentId, hookFile } = {}) {
    Object.assign(this, {
      box,
      host,
      id,
      cwd: box.path(cwd),
      env,
      agentId,
      hookFile: hookFile ?? HOOK_FILES[host],
    });
    if (!box.exists(this.hookFile)) box.harn(['init', '--adapter', host, '--yes']);
  }

  subagent(agentId) {
    return new Agent(this.box, this.host, this.id, { ...this, agentId });
  }

  payload(event, fields = {}) {
    const agent = this.agentId && { agent_id: this.agentId, agent_type: 'general-purpose' };
    const turn = this.turn && { [this.host === 'codex' ? 'turn_id' : 'prompt_id']: this.turn };
    return { ...turn, session_id: this.id, cwd: this.cwd, hook_event_name: event, ...agent, ...fields };
  }

  /** Where an event has several groups, the last whose matcher takes the tool. */
  command(event, tool) {
    const groups = JSON.parse(this.box.read(this.hookFile).trimStart()).hooks?.[event] ?? [];
    const isForOthers = ({ matcher }) => matcher?.startsWith('^') && !new RegExp(matcher).test(tool ?? '');
    const group = groups.findLast((each) => !isForOthers(each));
    return (group?.hooks?.at(-1) ?? group)?.command;
  }

  /** Runs the event's hook, which must exit 0, and gives its stdout. */
  raw(event, fields) {
    const input = JSON.stringify(this.payload(event, fields));
    return succeeded(
      this.box.run('/bin/sh', ['-c', this.command(event, fields?.tool_name)], {
        cwd: this.cwd,
        env: this.env,
        input,
      }),
    );
  }

  /** Starts the event's hook and leaves its stdin to the caller. */
  spawn(event, options) {
    return this.box.start('/bin/sh', ['-c', this.command(event)], {
      cwd: this.cwd,
      env: this.env,
      ...options,
    });
  }

  /** Gives the text that the hook injected, or '' for none. */
  send(event, fields) {
    return injected(this.raw(event, fields));
  }

  /** The same without waiting, to run hooks side by side. */
  async sendAsync(event, fields) {
    const { child, done } = this.spawn(event);
    child.stdin.end(JSON.stringify(this.payload(event, fields)));
    return injected(succeeded(await done));
  }

  /** Runs the CLI as the agent's shell would. */
  harn(args) {
    return this.box.harn(args, { cwd: this.cwd, env: { [SESSION_VARIABLES[this.host]]: this.id } });
  }

  status() {
    const instance = this.agentId ? ['--instance', this.agentId] : [];
    return this.box.json(['checkpoint', 'status', '--session', this.id, ...instance], { cwd: this.cwd })
      .state;
  }

  start(source = 'startup') {
    return this.send('SessionStart', { source });
  }

  prompt(prompt) {
    return this.send('UserPromptSubmit', { prompt });
  }

  /** A prompt that begins a turn with an id of its own, which the events after it carry. */
  begin(prompt) {
    this.turns = (this.turns ?? 0) + 1;
    this.turn = `${this.id}-turn-${this.turns}`;
    return this.prompt(prompt);
  }

  reply(text = 'Done.') {
    return this.send('Stop', { last_assistant_message: text });
  }

  tool(tool_name, tool_input, tool_response = {}) {
    return this.send('PostToolUse', { tool_name, tool_input, tool_response });
  }

  /** Writes the file, then reports it as the host's edit tool would. */
  edit(file, content = `edited by ${this.id}\n`) {
    const file_path = `${this.cwd}/${file}`;
    this.box.write(file_path, content);
    if (this.host !== 'codex') return this.tool('Write', { file_path, content });
    return this.tool(
      'apply_patch',
      { command: `*** Begin Patch\n*** Add File: ${file}\n+${content}\n*** End Patch` },
      'Success',
    );
  }

  /** Reports a shell command without running it. Codex is never told the exit code. */
  shell(command, { output = '', exit = 0, background = false } = {}) {
    if (this.host === 'codex') return this.tool('Bash', { command }, output);
    if (exit === 0)
      return this.tool('Bash', { command, run_in_background: background }, { stdout: output, stderr: '' });
    return this.send('PostToolUseFailure', {
      tool_name: 'Bash',
      tool_input: { command },
      error: `Exit code ${exit}\n${output}`,
    });
  }

  checklist(statusByItem) {
    const items = Object.entries(statusByItem);
    if (this.host === 'codex')
      return this.tool('update_plan', { plan: items.map(([step, status]) => ({ step, status })) });
    return this.tool('TodoWrite', { todos: items.map(([content, status]) => ({ content, status })) });
  }

  preCompact() {
    return this.raw('PreCompact', { trigger: 'auto' });
  }

  /** What follows PreCompact, in the host's own order. Gives the briefing. */
  finishCompaction(summary = '') {
    if (this.host === 'codex') this.send('PostCompact', { trigger: 'auto' });
    const briefing = this.start('compact');
    if (this.host !== 'codex') this.send('PostCompact', { trigger: 'auto', compact_summary: summary });
    return briefing;
  }

  compact(summary) {
    this.preCompact();
    return this.finishCompaction(summary);
  }

  hitLimit() {
    if (this.host !== 'codex') return this.send('StopFailure', { error: 'rate_limit' });
    return this.send('PostModelRequest', { status: 'failed', error: 'You’ve hit your usage limit.' });
  }

  end() {
    return this.send('SessionEnd', { reason: 'other' });
  }
}

function injected(stdout) {
  return stdout === '' ? '' : (JSON.parse(stdout).hookSpecificOutput?.additionalContext ?? '');
}
