import { flagValue, names, operands, runsNothingNamed } from './programs.ts';

/** `tests` ends in a test runner's summary and `static` does not; `mixed`, such as `make check`, may do either. */
export type CheckSort = 'tests' | 'static' | 'mixed';

const TEST_TOOLS =
  names(`jest vitest mocha ava tap jasmine karma pytest py.test unittest nose2 rspec phpunit pest paratest behat
  gotestsum ginkgo ctest bats prove busted cucumber behave`);
const STATIC_TOOLS =
  names(`tsc tsgo vue-tsc svelte-check eslint oxlint stylelint markdownlint markdownlint-cli2 knip webpack rollup
  esbuild tsup mypy pyright basedpyright pylint flake8 pyflakes pycodestyle bandit py_compile compileall rubocop
  standardrb brakeman phpstan psalm phpcs golangci-lint staticcheck govulncheck msbuild swiftlint ktlint detekt
  shellcheck hadolint yamllint actionlint tflint luacheck gcc g++ cc c++ clang clang++ clang-tidy cppcheck javac kotlinc
  rustc`);
const MIXED_TOOLS = names('tox nox ninja xcodebuild');

/** These rewrite the files that they are given, whatever those are called, unless a flag says to check. */
const FORMATTERS = names('prettier black isort gofmt rustfmt clang-format pint php-cs-fixer');
const CHECKS_FORMAT = /^(?:--(?:check(?:-only)?|list-different|verify-no-changes|test)|-c|-check)$/;

/** Every word after one of these may be a task. */
export const MANY_TASKS = names(
  'make gmake just task rake gradle gradlew mvn mvnw sbt lein turbo invoke inv mage gulp grunt',
);
/** The first word after one of these is a task or a subcommand, never another program. */
const ONE_TASK =
  names(`npm pnpm yarn bun deno nx lerna cargo go dotnet swift mix rails composer bazel bazelisk cmake meson zig dart
  flutter ng next nuxt vite astro playwright cypress biome ruff docker docker-compose podman kubectl terraform tofu helm
  hatch pdm poetry uv nix mise manage.py artisan pre-commit poe moon pants rush xmake buck2 stack cabal dune
  rebar3 pixi rye pipenv forge earthly`);

const TAKES_VALUE =
  /^(?:-[CFfpw]|-pl|--(?:prefix|filter|cwd|dir|directory|workspace|file|justfile|project|manifest-path|exclude-task)|-x)$/;
const LEADS_TO_TASK = names('run run-script run-many affected task compose buildx workspaces foreach make');
const TEST_WORD =
  names(`t test tests spec specs e2e nextest tarpaulin runtest runtests unittest unittests pytest jest vitest rspec
  coverage`);
const STATIC_WORD =
  names(`build compile assemble lint eslint clippy vet typecheck types tsc mypy analyse analyze credo
  dialyzer rubocop phpstan`);
const MIXED_WORD = names('check checks verify validate precommit preflight');
/** A task with one of these in its name only serves a check, as `clean-build` and `db:test:prepare` do. */
const SERVES =
  names(`clean setup prepare install deps seed reset list show view open log logs report watch serve server
  start stop up down deploy publish gen generate create new help status health env`);

export function isCheckTool(program: string): boolean {
  return [TEST_TOOLS, STATIC_TOOLS, MIXED_TOOLS, FORMATTERS].some((tools) => tools.has(program));
}

export function isTaskRunner(program: string): boolean {
  return MANY_TASKS.has(program) || ONE_TASK.has(program);
}

/** The words that say what a runner is to do. */
export function tasksOf(program: string, args: string[]): string[] {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const words = operands(
    own[0] === 'workspace' ? own.slice(2) : own,
    isTaskRunner(program) ? TAKES_VALUE : /^-(?!-run$)[^=]*$/,
  ).filter((word) => !/^\d+$|=/.test(word));
  // To these, `run` starts the project's own program.
  if (words[0] === 'run' && /^(?:go|cargo|dotnet|swift|docker|podman|bazel|kubectl)$/.test(program))
    return [];
  const first = words.findIndex((word) => !LEADS_TO_TASK.has(word) && !word.startsWith('+'));
  if (first < 0) return [];
  return words.slice(first, MANY_TASKS.has(program) ? first + 12 : first + 1);
}

/** What sort of check a program is with these arguments, if it is one. */
export function checkSort(program: string, args: string[], scriptPath?: string): CheckSort | undefined {
  if (runsNothingNamed(program)) return undefined;
  const tasks = tasksOf(program, args);
  const [task = ''] = tasks;
  if (FORMATTERS.has(program) || (/^(?:fmt|format)$/.test(task) && tasks.length === 1))
    return args.some((arg) => CHECKS_FORMAT.test(arg)) ? 'static' : undefined;
  if (isCheckTool(program)) {
    if (/^(?:init|install|serve|watch|version|help|cache|linters|fmt)$/.test(task)) return undefined;
    return TEST_TOOLS.has(program) ? 'tests' : STATIC_TOOLS.has(program) ? 'static' : 'mixed';
  }
  if (program === 'cmake') return args.includes('--build') ? 'static' : undefined;
  const special = specialSort(program, args, task);
  if (special) return special;
  // An unknown program's argument may be a file or a folder, such as `tests/` or `build.log`.
  const named = tasks.filter((each) => isTaskRunner(program) || (/^[\w:#-]+$/.test(each) && each !== 't'));
  const sorts = new Set(named.map(sortOfName));
  if (scriptPath)
    sorts.add(/(?:^|\/)\.?ci(?:\/run|\.\w+)?$/.test(scriptPath) ? 'mixed' : sortOfScript(program));
  return (['tests', 'mixed', 'static'] as const).find((sort) => sorts.has(sort));
}

function specialSort(program: string, args: string[], task: string): CheckSort | undefined {
  const has = (...wanted: string[]): boolean => wanted.some((word) => args.includes(word));
  switch (program) {
    case 'node':
    case 'tsx':
      return has('--test')
        ? 'tests'
        : has('--check', '-c')
          ? 'static'
          : has('--run')
            ? sortOfName(task)
            : undefined;
    case 'php':
      return has('-l') ? 'static' : undefined;
    case 'ruby':
      return has('-c') ? 'static' : undefined;
    case 'make':
    case 'gmake':
      return task === '' || task === 'all' ? 'static' : task === 'ci' ? 'mixed' : undefined;
    case 'mvn':
    case 'mvnw':
      return has('install', 'package') ? 'mixed' : undefined;
    case 'nx':
      return sortOfName(flagValue(args, /^(?:-t|--targets?)$/) ?? '');
    case 'cypress':
      return has('run') ? 'tests' : undefined;
    case 'pre-commit':
      return has('run') ? 'static' : undefined;
    case 'cargo':
    case 'ruff':
    case 'biome':
    case 'deno':
      return task === 'check' || task === 'ci' ? 'static' : undefined;
    default:
      return task === 'ci' && (has('run') || MANY_TASKS.has(program)) ? 'mixed' : undefined;
  }
}

function sortOfName(name: string): CheckSort | undefined {
  const parts = name
    .replace(/([a-z])(?=[A-Z])/g, '$1-')
    .toLowerCase()
    .split(/[-_:.#/]/);
  const has = (words: Set<string>): boolean => parts.some((part) => words.has(part));
  if (has(SERVES)) return undefined;
  if (has(STATIC_WORD) || (has(MIXED_WORD) && has(names('type format fmt')))) return 'static';
  return has(TEST_WORD) ? 'tests' : has(MIXED_WORD) ? 'mixed' : undefined;
}

/** `check_balance.py` and `build_index.js` are programs like any other, but `check.sh` and `test_api.py` are checks. */
function sortOfScript(name: string): CheckSort | undefined {
  const sort = sortOfName(name);
  const isBare = /^(?:run[-_])?[a-z]+(?:[-_]all)?(?:\.\w+)?$/.test(name);
  return sort === 'tests' || isBare || /\.sh$|lint/.test(name) ? sort : undefined;
}
