import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from './scratch.ts';

/** What each way of reading a checkpoint back says, by command. `query` is for `recall`. A failure counts as output. */
export async function everyOutput(box, capsuleId, query) {
  const commands = [
    `checkpoint show ${capsuleId}`,
    `checkpoint show ${capsuleId} --json`,
    `checkpoint show ${capsuleId} --briefing`,
    'checkpoint list',
    'checkpoint list --format markdown',
    'pin',
    `recall ${query}`,
    'task list',
    'timeline',
    'status',
    'context --full --format markdown',
    'context --format mermaid',
    'handoff --to codex --print',
    `resume ${capsuleId} --full --include-diff`,
    'export --include-prompts --output exported.md',
    'handoff save notes',
    'handoff load notes',
  ];
  const outputs = {};
  for (const command of commands) {
    const { stdout, stderr } = box.tryHarn(command.split(' '));
    if (/unknown (?:command|option)/.test(stderr)) throw new Error(`${command}: ${stderr}`);
    outputs[command.replace(capsuleId, 'ID')] = stdout + stderr;
  }
  for (const file of ['exported.md', ...box.files('docs')]) {
    if (box.exists(file)) outputs[file] = box.read(file);
  }
  return { ...outputs, ...(await toolOutputs(box, capsuleId, query)) };
}

async function toolOutputs(box, id, query) {
  const client = new Client({ name: 'test', version: '0' });
  const server = { command: process.execPath, args: [CLI, 'mcp', '--include-private'] };
  await client.connect(new StdioClientTransport({ ...server, cwd: box.repo, env: box.env }));
  const calls = { list_checkpoints: {}, load_checkpoint: { id }, pin: {}, recall: { query } };
  const outputs = {};
  try {
    for (const [name, input] of Object.entries(calls)) {
      outputs[`mcp ${name}`] = (await client.callTool({ name, arguments: input })).content[0].text;
    }
  } finally {
    await client.close();
  }
  return outputs;
}

/** The lines of each output that match, for a failure that says where. */
export function linesMatching(outputs, pattern) {
  return Object.entries(outputs).flatMap(([source, text]) =>
    text.split('\n').flatMap((line) => (pattern.test(line) ? `${source}: ${line}` : [])),
  );
}
