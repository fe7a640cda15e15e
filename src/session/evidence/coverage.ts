import path from 'node:path';
import { clip } from '#base/text/clip';
import { isTaskRunner, MANY_TASKS } from './classify.ts';

const MAX_KEY_BYTES = 600;
/** Flags that change how a check reports or how fast it runs, but not what it checks. Tried in lower case. */
const COSMETIC =
  /^(?:--|-[vqsx]+|-ra|-j\d*|-b|-ntp|--?(?:verbose|quiet|silent|(?:no-)?colou?r|run(?!=)|no-?emit|tb|reporter|count|timeout|nocapture|no-header|no-fail-fast|bail|runinband|console|no-daemon|offline|pretty|no-coverage|watch(?:all)?|failfast)(?:=.*)?)$/;
const TAKES_VALUE =
  /^(?:-[kmtpgcCfFnw]|-pl|--?(?:run|skip|tags|count|timeout|tests?|filter|grep|features|config|project|package|prefix|workspace(?=$)x|reporter|tb|ignore|deselect|test-name-pattern|testNamePattern|shard))$/;
/** Arguments that bring in more code, or other code. */
const WIDENS =
  /^--?(?:all[\w-]*|workspaces?|recursive|r|features|(?:include-)?ignored|race|tags|config|project|prefix|release|[Cfcw]|max-warnings|strict|D)(?:=|$)/;
/** Of those, the ones that leave out nothing. */
const ONLY_WIDENS =
  /^--?(?:all[\w-]*|workspaces?|recursive|r|features|include-ignored|race|tags|cov[\w-]*|max-warnings|strict)(?:=|$)/;
/** Variables and wrappers' flags that choose what is checked. */
const CHOOSES = /^(?:TESTS?|SPEC|\w*(?:FILTER|GREP|PATTERN|ONLY|ADDOPTS))=/;
const SCOPES = /^(?:--filter|-F|workspace|--directory|--package|--prefix)$/;

interface Scope {
  directory: string;
  /** The program and its subcommand or tasks. */
  head: string[];
  flags: string[];
  targets: string[];
}

/** Equal for two spellings of one check. `before` holds the assignments and wrappers. */
export function checkKey(directory: string, program: string, args: string[], before: string[]): string {
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const value = args[index + 1];
    const isPair =
      arg.startsWith('-') &&
      TAKES_VALUE.test(arg) &&
      !(arg === '--run' && program !== 'go') &&
      value &&
      !value.startsWith('-');
    const word = isPair ? `${arg}=${args[++index]}` : arg;
    const isFiller = /^run(?:-script)?$/.test(word) && words.length === 0;
    if (!isFiller && !(word.startsWith('-') && COSMETIC.test(word.toLowerCase()) && !/^-run=/.test(word)))
      words.push(word);
  }
  const chosen = before.flatMap((word, index) =>
    CHOOSES.test(word) ? `--env=${word}` : SCOPES.test(word) ? `--project=${before[index + 1]}` : [],
  );
  const line = [program, ...words, ...chosen].map((word) => word.replace(/\s/g, '␣')).join(' ');
  return clip(`${directory && `${directory}: `}${line.replace(/^npm t\b/, 'npm test')}`, MAX_KEY_BYTES);
}

export function splitKey(key: string): [directory: string, line: string] {
  const at = key.indexOf(': ');
  return at < 0 ? ['', key] : [key.slice(0, at), key.slice(at + 2)];
}

/** A check's program and task, whatever it was given and wherever it ran. */
export function toolOf(key: string): string {
  return scopeOf(key).head.join(' ');
}

/** Whether a pass of one check, by its key, shows that another would pass: `pytest` covers `pytest tests/one.py`. */
export function covers(widerKey: string, narrowerKey: string): boolean {
  if (widerKey === narrowerKey) return true;
  const [wider, narrower] = [scopeOf(widerKey), scopeOf(narrowerKey)];
  const [program] = wider.head;
  if (wider.directory !== narrower.directory || program !== narrower.head[0] || widerKey.endsWith('…'))
    return false;
  // With no task these run a default one, which covers no other and which no other covers.
  if ((wider.head.length === 1) !== (narrower.head.length === 1)) return false;
  const isWithin = (target: string): boolean =>
    wider.targets.some((outer) => contains(program, outer, target));
  return (
    narrower.head.every((task) => wider.head.includes(task)) &&
    wider.flags.every((flag) => narrower.flags.includes(flag) || ONLY_WIDENS.test(flag)) &&
    narrower.flags.every((flag) => wider.flags.includes(flag) || !WIDENS.test(flag)) &&
    narrower.targets.every(isWithin)
  );
}

function scopeOf(key: string): Scope {
  const [directory, line] = splitKey(key);
  const [program = '', ...words] = line.split(' ');
  const isFlag = (word: string): boolean => /^-|^\w+=/.test(word);
  const rest = words.filter((word) => !isFlag(word));
  const takesTasks = MANY_TASKS.has(program) || program === 'ninja' || rest[0] === 'workspace';
  const hasTask =
    isTaskRunner(program) ||
    (/^(?:test|lint|build|check)\b(?!\/)/.test(rest[0] ?? '') && !/test|spec|lint|mocha/.test(program));
  const tasks = rest.splice(0, takesTasks ? rest.length : Number(hasTask));
  const targets = rest.map((target) => path.posix.normalize(target).replace(/(?<=.)\/$/, ''));
  // Given files or another project, tsc ignores this project's settings.
  const flags = [
    ...words.filter(isFlag),
    ...(program === 'tsc' && words.some((word) => /^-p=|^[^-]/.test(word)) ? ['--config'] : []),
  ];
  return { directory, head: [program, ...tasks], flags, targets: targets.length > 0 ? targets : ['.'] };
}

function contains(program: string | undefined, outer: string, target: string): boolean {
  if (outer === target) return true;
  // To Go a folder is one package, and only `...` takes in those below it.
  const isTree = outer.endsWith('...') || (program !== 'go' && !target.endsWith('...'));
  const folder = outer.replace(/\/?\.\.\.$/, '') || '.';
  if (!isTree) return false;
  if (folder === '.') return !/^\.\.(?:\/|$)|^\//.test(target);
  return target === folder || ['/', ':'].some((separator) => target.startsWith(folder + separator));
}
