import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { Agent } from '../support/agent.ts';
import { Scratch } from '../support/scratch.ts';
import { ClaudeLog } from '../support/transcripts.ts';
import { auditCapsules, auditImport, auditSession } from './audit.ts';
import { OPERATIONS, perform } from './operations.ts';

/** Few enough that every record of a session fits in one capsule. */
const KILLS_PER_SESSION = 25;
const FAULTS = ['kill', 'kill', 'kill', 'timed kill', 'full', 'read-only'];

/**
 * Kills hooks, the MCP server and commands, and fails their writes, some while another runs in the same session, until `kills` have died.
 * Throws at the first broken promise. The seed fixes every choice; where a timed kill lands is up to the system.
 */
export async function soak({ seed, kills, onProgress = () => {} }) {
  const figures = {
    sessions: 0,
    processes: 0,
    kills: 0,
    timedKills: 0,
    servedKills: 0,
    importKills: 0,
    full: 0,
    'read-only': 0,
    acknowledged: 0,
    capsules: 0,
    tornLines: 0,
    temporaryFiles: 0,
  };
  while (figures.kills < kills) {
    const box = new Scratch();
    const random = seededRandom(`${seed}/${figures.sessions++}`);
    try {
      await soakSession(box, random, figures, Math.min(kills, figures.kills + KILLS_PER_SESSION));
    } finally {
      box.remove();
    }
    onProgress(figures);
  }
  return figures;
}

async function soakSession(box, random, figures, untilKills) {
  const session = new Agent(box, 'claude-code', 'soak');
  session.transcript = new ClaudeLog(box, 'native').prompt('Work on mark-0-x').reply('Done.').save();
  const pick = (list) => list[Math.floor(random() * list.length)];
  const acknowledged = [];
  const capsules = new Map();
  const lastTookMs = {};

  const run = async (name, kind) => {
    const mark = `mark-${++figures.processes}-x`;
    const chance = random();
    const changes = OPERATIONS[name].changes / (kind === 'full' ? 2 : 1);
    const harm =
      kind === 'timed kill'
        ? { killAfterMs: (0.5 + chance / 2) * (lastTookMs[name] ?? 100) }
        : { fault: kind && `${kind}:${1 + Math.floor(chance * changes)}` };
    const result = await perform(session, name, mark, harm);
    checkConduct(name, kind, result);
    if (result.wasKilled) figures.kills++;
    else if (result.metFault) figures[kind]++;
    else lastTookMs[name] = result.tookMs;
    if (result.wasKilled && kind === 'timed kill') figures.timedKills++;
    if (result.wasKilled && `${name}Kills` in figures) figures[`${name}Kills`]++;
    if (result.isAcknowledged) acknowledged.push({ name, mark });
  };

  box.write('changed.txt', 'uncommitted\n');
  await run('prompt');
  const names = Object.keys(OPERATIONS);
  while (figures.kills < untilKills) {
    const bystander = random() < 0.5 && pick(['prompt', 'edit', 'prompt', 'edit', 'compaction', 'note']);
    await Promise.all([run(pick(names), pick(FAULTS)), bystander && run(bystander)]);
    auditCapsules(box, capsules);
  }
  auditImport(session, acknowledged);
  const { tornLines, temporaryFiles } = auditSession(session, acknowledged);
  auditCapsules(box, capsules);
  figures.acknowledged += acknowledged.filter(({ name }) =>
    /prompt|edit|served|import|note|compaction/.test(name),
  ).length;
  figures.capsules += capsules.size;
  figures.tornLines += tornLines;
  figures.temporaryFiles += temporaryFiles;
}

function checkConduct(name, kind, { status, stderr, wasKilled, metFault }) {
  if (wasKilled) assert.ok(kind === 'timed kill' || metFault, `${name} hung`);
  else if (OPERATIONS[name].args && metFault && status !== 0) assert.match(stderr, /disk space|may write/);
  else assert.deepEqual({ name, status, stderr }, { name, status: 0, stderr: '' });
}

function seededRandom(seed) {
  let drawn = 0;
  return () => createHash('sha256').update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}
