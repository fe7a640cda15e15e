import fs from 'node:fs';
import path from 'node:path';
import { PACKAGE_ROOT } from './scratch.ts';

export const SAMPLES = path.join(PACKAGE_ROOT, 'test/fixtures/transcripts');
const DAY_MS = 86_400_000;

/** A transcript that a real host wrote, as if it had been in `cwd`. */
export function sample(name, cwd = '/home/dev/repo') {
  return fs.readFileSync(path.join(SAMPLES, name), 'utf8').replaceAll('/home/dev/repo', cwd);
}

export function claudeFile(box, id, cwd = box.repo) {
  return path.join(box.home, '.claude/projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${id}.jsonl`);
}

export function codexFile(box, name) {
  return path.join(box.home, '.codex/sessions/2026/12/26', name);
}

/** Writes a transcript one record a second, starting a day ago. `save` appends what is new. */
class Log {
  pending = [];

  constructor(box, id, { cwd = box.repo, start = Date.now() - DAY_MS } = {}) {
    Object.assign(this, { box, id, cwd, time: start });
  }

  write(record) {
    this.time += 1000;
    this.pending.push(`${JSON.stringify({ ...record, timestamp: new Date(this.time).toISOString() })}\n`);
    return this;
  }

  save() {
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.appendFileSync(this.file, this.pending.splice(0).join(''));
    return this;
  }
}

export class ClaudeLog extends Log {
  file = claudeFile(this.box, this.id, this.cwd);
  head = null;
  records = 0;
  /** For each prompt, the record before it. */
  parents = [];

  add(record) {
    const uuid = `${this.id}-${++this.records}`;
    const { cwd, id: sessionId, head: parentUuid } = this;
    this.head = uuid;
    return this.write({ parentUuid, uuid, cwd, sessionId, version: '2.1.358', gitBranch: 'main', ...record });
  }

  prompt(content) {
    this.parents.push(this.head);
    this.turnId = `${this.id}-prompt-${this.records}`;
    const message = { role: 'user', content };
    return this.add({ type: 'user', message, promptId: this.turnId, origin: { kind: 'human' } });
  }

  say(content, rest) {
    return this.add({ type: 'assistant', message: { id: `msg-${this.records}`, content }, ...rest });
  }

  reply(text) {
    return this.say([{ type: 'text', text }]).add({ type: 'system', subtype: 'turn_duration' });
  }

  tool(name, input, result, toolUseResult) {
    const id = `call-${this.records}`;
    const message = { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, ...result }] };
    return this.say([{ type: 'tool_use', id, name, input }]).add({ type: 'user', message, toolUseResult });
  }

  edit(file) {
    return this.tool('Write', { file_path: `${this.cwd}/${file}` }, { content: 'Written.' }, {});
  }

  shell(command, { exit = 0, output = '' } = {}) {
    if (exit === 0) return this.tool('Bash', { command }, { content: output }, { stdout: output });
    return this.tool('Bash', { command }, { content: `Exit code ${exit}\n${output}`, is_error: true });
  }

  /** To before the latest prompt. */
  rewind() {
    this.head = this.parents.pop();
    return this;
  }

  hitLimit(rest) {
    const text = "You've hit your limit";
    return this.say([{ type: 'text', text }], { isApiErrorMessage: true, error: 'rate_limit', ...rest });
  }
}

export class CodexLog extends Log {
  file = codexFile(this.box, `rollout-2026-12-26T08-00-00-${this.id}.jsonl`);
  ordinal = 0;

  constructor(box, id, { meta, ...options } = {}) {
    super(box, id, options);
    const { cwd } = this;
    this.add('session_meta', { id, cwd, cli_version: '0.177.3', history_mode: 'paginated', ...meta });
  }

  add(type, payload) {
    return this.write({ ordinal: this.ordinal++, type, payload });
  }

  event(type, rest) {
    return this.add('event_msg', { type, turn_id: this.turnId, ...rest });
  }

  item(type, rest) {
    return this.event('item_completed', { item: { type, ...rest } });
  }

  prompt(text) {
    this.turnId = `${this.id}-turn-${this.ordinal}`;
    return this.event('task_started').item('UserMessage', { content: [{ type: 'text', text }] });
  }

  reply(last_agent_message) {
    return this.event('task_complete', { last_agent_message });
  }

  shell(line, { exit = 0, output = '' } = {}) {
    const command = ['/bin/bash', '-lc', line];
    return this.item('CommandExecution', { command, exit_code: exit, aggregated_output: output });
  }
}

export function uuid(number) {
  return `${String(number).padStart(8, 'a')}-0000-7000-8000-000000000000`;
}
