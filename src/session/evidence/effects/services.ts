import { quoteName } from '#base/text/quote';
import { isTaskRunner, tasksOf } from '../classify.ts';
import { flagValue, LOOKERS, names, operands, QUIET, runsNothingNamed } from '../programs.ts';
import { type Act, type Deed, HARM, ran, shownBy } from './deed.ts';

const INSTALLERS =
  names(`npm pnpm yarn bun pip pipx uv poetry pdm conda mamba micromamba cargo go gem bundle composer dotnet apt apt-get
  dnf yum apk brew`);
const SYSTEM_INSTALLERS = /^(?:apt|apt-get|dnf|yum|apk|brew|pipx|gem)$/;
const INSTALLED =
  /^(?:(?:added|removed|changed) \d+ package|up to date|Successfully (?:un)?installed|(?:Un)?[Ii]nstalled \d+ package|installed \S+@|\d+ packages? (?:installed|removed)|Done in | *(?:Adding|Removing) \S+ |go: (?:added|upgraded)|Setting up )/m;
const COMPLAINT =
  /^[ \t]*(?:npm (?:ERR!|error) |ERR_PNPM|E: |(?:error|fatal)\b[^\n]{0,60}:|ERROR \d|Traceback \(most|g?make: \*\*\*|psql:.{0,200}(?:ERROR|error):|Error response from|Cannot connect to|Unable to connect|The connection to the server)|command not found/im;
const DATABASES = names('psql mysql mariadb sqlite3 duckdb sqlcmd mongosh mongo redis-cli clickhouse-client');
const WRITES_DATA =
  /(?:^|;)\s{0,20}(?:insert|update|delete|create|alter|drop|truncate|grant|revoke|replace|\\i|\.read|\.import)\s|\.(?:insert|update|delete|drop|create|replace)\w*\(|^(?:set|del|hset|lpush|flushall|flushdb)$/im;
const WROTE_DATA = /^(?:INSERT \d|UPDATE \d|DELETE \d|(?:CREATE|ALTER|DROP|TRUNCATE) [A-Z]+$|Query OK)/m;

/** Subcommands that change something, whatever the program. */
const LASTING =
  /^(?:create|delete|destroy|deploy|publish|unpublish|release|upload|push|commit|close|comment|merge|apply|migrate|rollback|seed|provision|terminate|put)(?:-[a-z-]+)?$/;
const LASTING_TASK =
  /(?:^|[-_:./])(?:migrate|deploy|publish|release|seed|rollback)(?:$|[-_:.])|^db:(?:push|reset|drop|create)/;
const LASTING_SCRIPT = /(?:^|[-_])(?:migrate|deploy|publish|release)(?:$|[-_.])/;
const READS =
  /^(?:get|list|ls|show|view|status|describe|logs?|search|diff|plan|info|history|check|help|generate|template|capture)$|[-_:](?:status|notes?|check|list)\b/;
/** Further ones, for the programs to which they mean a change. */
const LASTING_FOR: [programs: Set<string>, subcommand: RegExp][] = [
  [names('kubectl oc'), /^(?:patch|scale|replace|set|label|annotate|drain|cordon|expose|restart|undo|run)$/],
  [names('helm alembic liquibase'), /^(?:install|uninstall|upgrade|downgrade|update|stamp)$/],
  [names('pulumi goose dbmate migrate'), /^(?:up|down)$/],
  [names('terraform tofu'), /^(?:import|taint|rm|mv)$/],
  [names('aws gsutil gcloud az'), /^(?:cp|mv|rm|sync|mb|rb|update(?:-.*)?|run-instances)$/],
  [names('dotnet prisma supabase'), /^(?:update|reset)$/],
  [names('typeorm diesel sqlx'), /^migration(?::run)?$/],
  [names('jj'), /^(?:squash|abandon|rebase)$/],
  [names('systemctl service'), /^(?:start|stop|restart|enable|disable)$/],
];

export function serviceDeeds(act: Act, isScript: boolean): Deed[] {
  const { program, args } = act;
  if (LOOKERS.has(program) || QUIET.has(program)) return [];
  const shown = (passed?: RegExp): Deed['shown'] => shownBy(act.output(), passed, COMPLAINT);
  if (DATABASES.has(program))
    return writesData(act) ? [ran(act, 'database', HARM.much, { shown: shown(WROTE_DATA) })] : [];
  if (/^(?:createdb|dropdb|pg_restore|mongorestore)$/.test(program))
    return [ran(act, 'database', HARM.much, { shown: shown() })];
  const special = INSTALLERS.has(program)
    ? installs(act)
    : /^(?:docker|podman)(?:-compose)?$/.test(program)
      ? containers(act)
      : undefined;
  if (special) return special;
  const words = operands(
    args,
    /^(?:-[nfcCt]|--(?:namespace|context|profile|region|filter|prefix|title))$/,
  ).slice(0, 3);
  const own = LASTING_FOR.find(([programs]) => programs.has(program))?.[1];
  if (runsNothingNamed(program) && !own) return [];
  const tasks = isTaskRunner(program) ? tasksOf(program, args) : [];
  // What follows a runner's task is the task's own argument.
  const verbs = tasks.length > 0 && !own && program !== 'mix' && program !== 'dart' ? tasks : words;
  const verb = verbs.find(
    (word) => LASTING.test(word) || own?.test(word) || (tasks.includes(word) && LASTING_TASK.test(word)),
  );
  const isBump = /^(?:npm|pnpm|yarn|poetry)$/.test(program) && words[0] === 'version' && words.length > 1;
  const isLasting =
    verb ||
    isBump ||
    (isScript && LASTING_SCRIPT.test(program)) ||
    (program === 'vercel' && args.includes('--prod'));
  if (!isLasting || [program, ...words].some((word) => READS.test(word))) return [];
  if (verb === 'create' && INSTALLERS.has(program)) return [];

  const output = act.output();
  const made =
    /"id": ?"([\w.-]{1,40})"|\b[Cc]reated[\w ]{0,20}:? #?([\w.]{0,20}-?\d[\w.-]{0,20}|\w{1,10}-[\w.]{1,20})|(https:\/\/[^\s"']{1,120})$/m.exec(
      output,
    );
  const result = made?.slice(1).find((id) => id && !args.includes(id));
  const passed =
    /^\S+ (?:created|configured|unchanged|deleted|scaled|patched|restarted)$|^\S+ "\S+" deleted|^(?:Apply|Destroy) complete|^STATUS: deployed|^\+ \S+@\d|^✓ /m;
  const deed = ran(act, program, HARM.much, { shown: shown(made && !made[3] ? /^/ : passed) });
  const undone = reverses(act, verb);
  return [{ ...deed, ...undone, what: result ? `${deed.what}, which gave ${quoteName(result)}` : deed.what }];
}

/** `kubectl delete -f x` takes back `kubectl apply -f x`, and `helm uninstall x` takes back `helm install x`. */
function reverses({ program, args }: Act, verb = ''): Partial<Deed> {
  const subject =
    program === 'helm' ? operands(args, /^-[nf]$/)[1] : flagValue(args, /^(?:-[fk]|--filename)$/);
  if (!subject || !/^(?:helm|kubectl)$/.test(program)) return {};
  const place = [/^(?:-n|--namespace)$/, /^--(?:kube-)?context$/].map((flag) => flagValue(args, flag) ?? '');
  const key = [program, subject, ...place].join(' ').trim();
  return /^(?:delete|uninstall)$/.test(verb) ? { key, undoes: key, replaces: true } : { key };
}

function writesData({ args, step }: Act): boolean {
  const piped = step.pipedFrom?.words ?? [];
  const isFromFile = step.reads || flagValue(args, /^(?:-f|--file)$/) || piped[0] === 'cat';
  return Boolean(isFromFile) || [...args, ...piped, step.input ?? ''].some((text) => WRITES_DATA.test(text));
}

function installs(act: Act): Deed[] | undefined {
  const { program, args } = act;
  const words = operands(
    args,
    /^(?:-[rcewFCn]|--(?:filter|prefix|group|features|index-url|workspace|version|python|cwd))$/,
  );
  const [action = '', ...given] = /^(?:pip|tool|global)$/.test(words[0] ?? '') ? words.slice(1) : words;
  const removes = /^(?:uninstall|remove|rm|un|purge)$/.test(action);
  if (!removes && !/^(?:install|i|add|require|get|ci|sync)$/.test(action)) return undefined;
  const packages = given.filter((word) => word !== 'package').slice(0, 12);
  const base = {
    shown: shownBy(act.output(), INSTALLED, COMPLAINT),
    isLocal: !SYSTEM_INSTALLERS.test(program) && !args.includes('-g'),
  };
  if (packages.length === 0) return [ran(act, 'dependencies', HARM.none, base)];
  return packages.map((name) => {
    const key = `package ${program} ${name.replace(/(?<=.)[@=<>~].*/, '')}`;
    const did = `${removes ? 'removed' : 'installed'} with ${program}:`;
    return { ...base, key, did, what: quoteName(name), harm: HARM.little, ...(removes && { undoes: key }) };
  });
}

function containers(act: Act): Deed[] | undefined {
  const { program, args } = act;
  const words = operands(
    args.includes('rm') ? args.filter((arg) => arg !== '-f') : args,
    /^(?:-[fp]|--(?:file|project-name|profile|env-file|context|time))$/,
  );
  const isCompose = program.endsWith('compose') || words[0] === 'compose';
  const [action = '', ...given] = /^(?:compose|container)$/.test(words[0] ?? '') ? words.slice(1) : words;
  const deed = (harm: number, more: Partial<Deed>): Deed =>
    ran(act, 'container', harm, {
      shown: shownBy(act.output(), /^[0-9a-f]{64}$| (?:Started|Removed|Stopped)\b/m, COMPLAINT),
      ...more,
    });
  if (isCompose) {
    const key = `container compose ${flagValue(args, /^(?:-f|--file)$/) ?? '.'}`;
    if (action === 'up') return [deed(HARM.some, { key })];
    // With `-v` the data is gone too, which stays worth knowing.
    const erases = args.includes('-v') || args.includes('--volumes');
    return action === 'down'
      ? [deed(HARM.some, { key, undoes: key, ...(erases && { replaces: true }) })]
      : [];
  }
  const name = action === 'start' ? given[0] : flagValue(args, /^--name$/);
  const stays =
    action === 'start' || (action === 'run' && args.some((arg) => /^(?:-[it]*d[it]*|--detach)$/.test(arg)));
  if (stays)
    return [
      deed(
        HARM.some,
        name ? { key: `container ${name}`, did: 'started container', what: quoteName(name) } : {},
      ),
    ];
  if (/^(?:stop|kill|rm)$/.test(action)) {
    const did = action === 'rm' ? 'removed container' : 'stopped container';
    return given.slice(0, 10).map((each) => {
      const key = `container ${each}`;
      const isEchoed = act.output().split('\n').includes(each);
      return deed(HARM.little, {
        key,
        did,
        what: quoteName(each),
        undoes: key,
        replaces: true,
        ...(isEchoed && { shown: 'passed' }),
      });
    });
  }
  const changes = /^(?:push|rmi)$/.test(action) || /^(?:create|rm|prune)$/.test(given[0] ?? '');
  return changes ? [deed(action === 'push' ? HARM.much : HARM.some, {})] : [];
}
