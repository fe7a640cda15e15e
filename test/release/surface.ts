import { defaultSettings } from '../../src/base/settings/settings.ts';
import { agent, HOOK_FILES, PACKAGE_ROOT } from '../support/index.ts';

/** Each command, each flag and each fixed value of a flag, as `--help` gives them. */
export function commandLines(box, command = []) {
  const help = box.harn([...command, '--help']);
  const entriesUnder = (heading) =>
    help
      .split(`\n${heading}:\n`)[1]
      ?.split('\n\n')[0]
      .split(/\n(?= {2}\S)/) ?? [];
  const name = ['harn', ...command].join(' ');
  const flags = entriesUnder('Options').flatMap((entry) => {
    const flag = entry.match(/--[\w-]+/)[0];
    const choices = entry.match(/\(choices:([^)]*?)(?:default:|\))/)?.[1].match(/[\w-]+/g) ?? [];
    return flag === '--help' ? [] : [flag, ...choices.map((choice) => `${flag} ${choice}`)];
  });
  const headings = [...help.matchAll(/^(?!Options|Example)(\S.*):$/gm)].map((match) => match[1]);
  const groups = command.length === 0 ? headings : ['Commands'];
  const subcommands = groups.flatMap(entriesUnder).map((entry) => entry.trim().split(/\s/)[0]);
  return [
    name,
    ...flags.map((flag) => `${name} ${flag}`),
    ...subcommands.filter((each) => each !== 'help').flatMap((each) => commandLines(box, [...command, each])),
  ];
}

/** Uses every part of the product once, and gives each JSON field that came out, with its type. */
export function jsonLines(box) {
  const lines = new Set();
  const record = (command, ...args) => {
    const { stdout, stderr } = box.tryHarn([...command.split(' '), ...args, '--json']);
    const value = JSON.parse(stdout || stderr);
    for (const field of fieldsOf(value, '')) lines.add(`${command}: ${field}`);
    return value;
  };
  const session = agent(box);
  session.send('SessionStart', { source: 'resume', context_tokens: 1000 });
  session.prompt('Add retries');
  session.checklist({ 'Wire the flags': 'pending' });
  session.edit('client.ts', "import './backoff.ts';\n");
  session.edit('backoff.ts');
  session.shell('npm test', { exit: 1, output: 'Error: expected 3' });
  session.reply();
  box.git('add', '.');
  for (const title of ['Retries', 'Timeouts']) record('task create', title);
  record('task start', '1');
  record('task link', '2', 'blocks', '1');
  for (const type of ['blocker', 'todo', 'note']) record('progress add', type, 'Something');
  record('progress done', '2');
  record('progress remove', '3');
  record('decision add', 'Full jitter', '--why', 'It spreads');
  for (const text of ['Use tabs', 'Be brief']) record('pin', text);
  record('unpin', '2');
  const { capsule_id } = record(
    'checkpoint create',
    'Half done',
    '--done',
    'Helper',
    '--include-diff',
    '--sensitivity',
    'project',
  );
  record('checkpoint correct', capsule_id, '--next', 'Flags');
  record('checkpoint show');
  record('checkpoint show', '--briefing');
  record('checkpoint show', 'unknown');
  box.commit('Later', { 'later.txt': '' });
  for (const command of [
    'checkpoint status',
    'checkpoint list',
    'task list',
    'task show',
    'progress list',
    'decision list',
    'pin',
    'timeline',
    'status',
    'export',
  ]) {
    record(command);
  }
  record('recall', 'retries');
  record('context', '--full');
  record('resume', '--include-diff', '--start-session');
  record('task done', '2');
  record('handoff save', 'retries');
  record('handoff list');
  record('handoff load', 'retries');
  record('handoff', '--to', 'codex');
  record('doctor');
  record('gc');
  record('forget', '--session', session.id);
  return [...lines].sort();
}

export function settingLines() {
  return fieldsOf(defaultSettings(), '').map((field) => field.split(' ')[0]);
}

/** The installed entries, with this machine's two paths taken out. A host's approval is a hash of them. */
export function hookEntryLines(box) {
  const inJson = Object.entries(HOOK_FILES).filter(([, file]) => file.endsWith('.json'));
  return inJson.flatMap(([host, file]) => {
    box.harn(['init', '--adapter', host, '--yes']);
    return Object.entries(JSON.parse(box.read(file)).hooks).map(([event, [entry]]) =>
      `${host} ${event} ${JSON.stringify(entry)}`
        .replace(process.execPath, '<node>')
        .replace(PACKAGE_ROOT, '<package>'),
    );
  });
}

function fieldsOf(value, path) {
  if (value === null || (Array.isArray(value) && value.length === 0)) return [`${path} empty`];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== 'object') return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, path ? `${path}.${key}` : key));
}
