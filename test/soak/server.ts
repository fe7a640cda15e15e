import { Agent } from '../support/agent.ts';
import { CLI, Scratch } from '../support/scratch.ts';
import { filledIn } from '../support/server.ts';

let installed = null;

/** What `init --mcp` writes. The soak's own session keeps command hooks, so that it can use both ways in. */
function servedWiring() {
  const box = new Scratch();
  try {
    box.harn(['init', '--adapter', 'claude-code', '--mcp', '--yes']);
    const { hookFile } = new Agent(box, 'claude-code', 'any');
    return JSON.parse(box.read(hookFile)).hooks.PostToolUse[0].hooks[0];
  } finally {
    box.remove();
  }
}

export const SERVER_PROGRAM = [CLI, 'mcp', '--adapter', 'claude-code'];

/** Sends a started server one event, and closes it once it has answered. */
export function serveOneEvent(child, payload) {
  installed ??= servedWiring();
  const clientInfo = { name: 'soak', version: '0' };
  const requests = [
    ['initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo }],
    ['tools/call', { name: installed.tool, arguments: filledIn('claude-code', installed.input, payload) }],
  ];
  for (const [id, [method, params]] of requests.entries())
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  child.stdout.on('data', (text) => hasAnswered(text) && child.stdin.end());
}

export function hasAnswered(stdout) {
  return /"id":1\b/.test(stdout);
}
