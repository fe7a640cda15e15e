import { isCheckTool, isTaskRunner } from './classify.ts';
import { isAssignment, names, programName, runsNothingNamed } from './programs.ts';

/** A command without the wrappers around it. */
export interface Call {
  program: string;
  /** The program as it was written, with its folder. */
  path: string;
  args: string[];
  /** The assignments and wrappers before it. */
  before: string[];
}

/** These run a program of any name. Any other wrapper is seen through when what it runs is a known tool. */
const PREFIXES =
  names(`time timeout gtimeout nice ionice nohup setsid sudo doas env exec command stdbuf xvfb-run cross-env npx bunx
  pnpx uvx corepack caffeinate chronic unbuffer`);
const INTERPRETERS = names('node tsx ts-node python py php ruby perl bash sh zsh pwsh');
/** Tools that do their own work unless a subcommand such as `run` or `exec` hands over to another. */
const HANDS_OVER = names('run exec x dlx develop workspace shell');
/** After one of these, a tool's name is an argument rather than a command. */
const NOT_RUNNING =
  names(`install i add remove rm uninstall update upgrade init new create info view why get list ls show search logs log
  status use help explain describe pull outdated link config set send note comment close delete stop restart read`);
const TAKES_VALUE =
  /^(?:-[puweCFkn]|--(?:with|from|package|group|extra|filter|name|user|env|env-file|python|project|directory|workdir|cwd|prefix|import|require|loader))$/;
const MAX_WRAPPER_WORDS = 40;

/** Finds the command that a line of words runs in the end. It looks at each word once. */
export function unwrap(words: string[], isKnown: (words: string[]) => boolean): Call | undefined {
  let start = words.findIndex((word) => !isAssignment(word));
  if (start < 0) return undefined;
  const limit = Math.min(words.length, start + MAX_WRAPPER_WORDS);
  let outer = programName(words[start] ?? '');
  let mayHandOver = !isTaskRunner(outer);
  let hasHandedOver = false;
  for (let index = start + 1; index < limit; index++) {
    if (runsNothingNamed(outer) || isCheckTool(outer)) break;
    const word = words[index] ?? '';
    const previous = words[index - 1] ?? '';
    const isOpen = PREFIXES.has(outer) || INTERPRETERS.has(outer);
    if (isOpen && isInline(outer, word)) break;
    if (
      word.startsWith('-') ||
      isAssignment(word) ||
      (previous.startsWith('-') && TAKES_VALUE.test(previous))
    )
      continue;
    if (isOpen && /^\d[\d.]*[smh]?$/.test(word)) continue;
    if (!isOpen && (NOT_RUNNING.has(word) || /\s/.test(word))) break;
    const program = programName(word);
    const isValue = /^--./.test(previous) && !isTaskRunner(outer) && !hasHandedOver;
    const isTool = (): boolean =>
      PREFIXES.has(program) ||
      INTERPRETERS.has(program) ||
      isCheckTool(program) ||
      isTaskRunner(program) ||
      isKnown(words.slice(index, index + 8));
    const mayRun = mayHandOver || /^(?:yarn|pnpm|bun)$/.test(outer);
    const isNext = previous === '--' || (index === start + 1 && !/^(?:cp|mv|rm)$/.test(program));
    const endsSearch =
      mayHandOver && (isNext || hasHandedOver) && runsNothingNamed(program) && !/^(?:test|\.)$/.test(program);
    if (isOpen || (mayRun && !isValue && (endsSearch || isTool()))) {
      [start, outer, mayHandOver, hasHandedOver] = [index, program, !isTaskRunner(program), false];
    } else if (HANDS_OVER.has(word)) {
      hasHandedOver = true;
      // To these, what follows `run` is a task or a package of their own.
      mayHandOver ||= word !== 'run' || !/^(?:npm|go|cargo|dotnet|mise|turbo|nx|bazel|swift)$/.test(outer);
    }
  }
  return {
    program: outer,
    path: words[start] ?? '',
    args: words.slice(start + 1),
    before: words.slice(0, start),
  };
}

/** The next word is code or a question, or the interpreter is itself the check. */
function isInline(program: string, flag: string): boolean {
  if (program === 'command') return /^-[vV]$/.test(flag);
  return INTERPRETERS.has(program) && /^(?:-[cenlpr]?|--(?:test|check|eval|run))$/.test(flag);
}

export function isScript({ path, before }: Call): boolean {
  const isInterpreted = before.some((word) => INTERPRETERS.has(programName(word))) && !before.includes('-m');
  return (
    isInterpreted || /\.(?:sh|py|[cm]?[jt]s|rb|ps1|php)$/.test(path) || /^(?!\/(?:usr|bin)\/).*\//.test(path)
  );
}
