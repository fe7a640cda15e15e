// npm run soak [-- --kills 1000 --seed 1]
import { parseArgs } from 'node:util';
import { soak } from './soak.ts';

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '1000' }, seed: { type: 'string', default: '1' } },
});
if (!/^[1-9]\d*$/.test(values.kills)) {
  console.error(`--kills takes a whole number above 0, not "${values.kills}".`);
  process.exit(1);
}
const figures = await soak({
  seed: values.seed,
  kills: Number(values.kills),
  onProgress: ({ kills }) => console.error(`${kills} of ${values.kills} kills`),
});
const rows = [
  ['Sessions', figures.sessions],
  ['Processes started', figures.processes],
  ['Killed', figures.kills],
  ['  at a change to the disk', figures.kills - figures.timedKills],
  ['  from outside, after a random delay', figures.timedKills],
  ['  of them the MCP server', figures.servedKills],
  ['  of them an import', figures.importKills],
  ['Met a full disk', figures.full],
  ['Met a read-only disk', figures['read-only']],
  ['Acknowledged records, all read back', figures.acknowledged],
  ['Capsules, all whole and unchanged', figures.capsules],
  ['Torn journal lines, skipped', figures.tornLines],
  ['Temporary files, all removed by gc', figures.temporaryFiles],
];
console.log(`Seed ${values.seed}, Node ${process.version}, ${process.platform} ${process.arch}`);
for (const [label, amount] of rows) console.log(label.padEnd(40) + String(amount).padStart(6));
