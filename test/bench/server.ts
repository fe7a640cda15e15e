import { Agent } from '../support/agent.ts';
import { startServer } from '../support/server.ts';
import { repository } from './fixtures.ts';

const STEP = 10_000;
const EVENTS = 50_000;

/** The MCP server's cost for each event, and its memory as the events add up. */
export async function reportServer() {
  const box = repository();
  box.harn(['init', '--adapter', 'claude-code', '--mcp', '--yes']);
  const first = new Agent(box, 'claude-code', 'first');
  const server = await startServer(first);
  console.log(
    `\nserver (edits and commands in turn, a new session every 1,000)\nEvents  ms each  Resident MB`,
  );
  let start = performance.now();
  for (let sent = 1; sent <= EVENTS; sent++) {
    const call =
      sent % 2
        ? { tool_name: 'Edit', tool_input: { file_path: box.path(`src/file-${sent}.ts`) }, tool_response: {} }
        : {
            tool_name: 'Bash',
            tool_input: { command: `grep -r name${sent} src` },
            tool_response: { stdout: 'x' },
          };
    await server.send(first, 'PostToolUse', { ...call, session_id: `session-${Math.floor(sent / 1000)}` });
    if (sent % STEP !== 0) continue;
    const each = (performance.now() - start) / STEP;
    const megabytes = Number(box.run('ps', ['-o', 'rss=', '-p', String(server.pid)]).stdout) / 1024;
    console.log(`${sent}  ${each.toFixed(2).padStart(8)}  ${megabytes.toFixed(0).padStart(11)}`);
    start = performance.now();
  }
  await server.close();
  const recorded = box.storedText().match(/"type":"(?:edit|command)"/g).length;
  if (recorded !== EVENTS) throw new Error(`The server recorded ${recorded} of ${EVENTS} events.`);
}
