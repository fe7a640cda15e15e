import { createInterface } from 'node:readline';
import { parse } from 'smol-toml';

const SERVER_ENTRIES = {
  'claude-code': (box) => JSON.parse(box.read('.mcp.json')).mcpServers.harn,
  codex: (box) => parse(box.read('.codex/config.toml')).mcp_servers.harn,
};

/** What a host makes of a served hook's `input`. Claude Code passes only strings; Codex refuses a missing field. */
export function filledIn(host, input, payload) {
  const fill = (template) => {
    const field = /^\$\{(\w+)\}$/.exec(template)?.[1];
    if (!field) return template;
    const value = payload[field];
    if (host === 'codex') return value ?? null;
    return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  };
  return Object.fromEntries(Object.entries(input).map(([key, template]) => [key, fill(template)]));
}

/** Starts the MCP server as `init --mcp` installed it, and sends it events as the session's host would. */
export async function startServer({ box, host, id, cwd, hookFile }, env = {}) {
  const { command, args } = SERVER_ENTRIES[host](box);
  const own = host === 'codex' ? {} : { CLAUDE_CODE_SESSION_ID: id, CLAUDE_PROJECT_DIR: cwd };
  const { child, done } = box.start(command, args, { cwd, env: { ...own, ...env }, detached: true });
  const waiting = new Map();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id)(message.result);
    waiting.delete(message.id);
  });
  let lastId = 0;
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: lastId, method, params })}\n`);
    });
  const clientInfo = { name: 'test', version: '0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const { hooks } = JSON.parse(box.read(hookFile));
  return {
    request,
    pid: child.pid,
    /** Gives what the hook printed. */
    async send(session, event, fields) {
      const [{ tool, input }] = hooks[event][0].hooks;
      const { content } = await request('tools/call', {
        name: tool,
        arguments: filledIn(host, input, session.payload(event, fields)),
        _meta: host === 'codex' ? { threadId: session.agentId ?? session.id } : {},
      });
      return content[0]?.text ?? '';
    },
    /** Signals the process group that was started here. */
    signal: (name) => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, name),
    done,
    close() {
      child.stdin.end();
      return done;
    },
  };
}
