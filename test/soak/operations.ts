import path from 'node:path';
import { CLI, PACKAGE_ROOT } from '../support/scratch.ts';
import { hasAnswered, SERVER_PROGRAM, serveOneEvent } from './server.ts';

const FAULT_PRELOAD = path.join(import.meta.dirname, 'fault.cjs');
/** Only catches a hang. */
const HANG_MS = 120_000;

/** What the soak does. `changes` is about how many changes each makes to the disk, so that faults reach the last. */
export const OPERATIONS = {
  prompt: { event: 'UserPromptSubmit', changes: 4, fields: (mark) => ({ prompt: `Work on ${mark}` }) },
  edit: {
    event: 'PostToolUse',
    changes: 4,
    fields: (mark) => ({ tool_name: 'Write', tool_input: { file_path: mark } }),
  },
  compaction: { event: 'PreCompact', changes: 28, fields: () => ({ trigger: 'auto' }) },
  briefing: { event: 'SessionStart', changes: 9, fields: () => ({ source: 'compact' }) },
  summary: { event: 'PostCompact', changes: 12, fields: (mark) => ({ compact_summary: mark }) },
  end: { event: 'SessionEnd', changes: 30, fields: () => ({ reason: 'other' }) },
  served: {
    event: 'PostToolUse',
    changes: 14,
    fields: (mark) => ({ tool_name: 'Write', tool_input: { file_path: mark } }),
  },
  note: {
    changes: 24,
    args: (session, mark) => ['checkpoint', 'create', '--session', session.id, '--note', mark],
  },
  import: {
    changes: 40,
    args({ transcript }, mark) {
      transcript.prompt(`Work on ${mark}`).reply('Done.').save();
      return ['import', transcript.id];
    },
  },
};

/**
 * Runs a built hook, the MCP server or a command, with no shell between, so that a signal is seen as one.
 * `fault` is for fault.cjs; `killAfterMs` kills from outside instead.
 */
export async function perform(session, name, mark, { fault, killAfterMs } = {}) {
  const { event, fields, args } = OPERATIONS[name];
  const isServed = name === 'served';
  const program = isServed
    ? SERVER_PROGRAM
    : event
      ? [hookScript(session, event), '--adapter', session.host]
      : [CLI, ...args(session, mark)];
  const { child, done } = session.box.start(
    process.execPath,
    [...(fault ? ['--require', FAULT_PRELOAD] : []), ...program],
    {
      env: { FAULT: fault },
    },
  );
  const started = performance.now();
  const payload = event && session.payload(event, fields(mark));
  if (isServed) serveOneEvent(child, payload);
  else child.stdin.end(JSON.stringify(payload));
  const timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs ?? HANG_MS);
  const { status, stdout, stderr } = await done;
  clearTimeout(timer);
  const wasKilled = child.signalCode === 'SIGKILL';
  const metFault = stderr.includes('FAULT');
  return {
    status,
    stdout,
    stderr: stderr.replace('FAULT\n', ''),
    wasKilled,
    metFault,
    tookMs: performance.now() - started,
    // A hook exits 0 whatever happens, so only one that met no fault has vouched for its record.
    // A command vouches by its exit code, fault or no fault, and the server by its answer.
    isAcknowledged: (isServed ? hasAnswered(stdout) : status === 0) && !(event && metFault),
  };
}

function hookScript(session, event) {
  return path.join(PACKAGE_ROOT, /dist\/hooks\/[\w-]+\.cjs/.exec(session.command(event))[0]);
}
