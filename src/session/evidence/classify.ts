import path from 'node:path';

/** A check proves something; an effect must not be repeated. `words` are without wrappers. */
interface Classified {
  kind: 'check' | 'effect';
  words: string[];
}

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Programs whose every run is a test, build, lint or type check. */
const CHECK_TOOLS =
  names(`jest vitest mocha ava tap jasmine karma c8 nyc tsc tsgo vue-tsc svelte-check eslint oxlint
  stylelint markdownlint webpack rollup esbuild tsup pytest py.test unittest tox nox mypy pyright basedpyright pylint
  flake8 bandit rspec rubocop standardrb phpunit pest phpstan psalm phpcs golangci-lint staticcheck gotestsum ctest
  ninja msbuild xcodebuild swiftlint ktlint detekt shellcheck bats hadolint yamllint actionlint tflint prove busted
  luacheck gcc g++ clang clang++ clang-tidy javac rustc`);

/** Programs that are a check when their subcommand, target or a flag says so. */
const RUNNERS =
  names(`npm pnpm yarn bun deno make gmake just task turbo nx lerna cargo go mvn mvnw gradle gradlew sbt
  lein dotnet swift mix rebar3 rake rails composer bazel bazelisk buck2 cmake meson zig stack cabal dune dart flutter
  ng next nuxt vite astro playwright cypress biome ruff docker podman terraform tofu helm hatch
  pdm poetry uv nix forge manage.py artisan pre-commit`);

/** These rewrite the files that they are given, whatever those are called, unless a flag says to check. */
const FORMATTER = /^(?:prettier|black|isort|(?:ruff|biome) format|(?:cargo|go|deno) fmt)(?: |$)/;

/** Programs that run another one, named somewhere among their arguments. */
const WRAPPERS =
  names(`time timeout gtimeout nice nohup setsid sudo env exec stdbuf xvfb-run cross-env dotenv direnv
  npx bunx pnpx uvx corepack if then else do { node tsx python php ruby perl bash sh zsh coverage yarn pnpm`);
const WRAPPING_SUBCOMMANDS = names('run exec x dlx develop');
const WRAPPING_TOOLS =
  names(`npm bun uv poetry pipenv pdm hatch pixi conda micromamba pipx bundle mise asdf nix docker
  docker-compose podman kubectl`);

/** After one of these, a tool's name is an argument rather than a command. */
const NOT_RUNNING =
  names(`install i add remove rm uninstall update upgrade init new create info view why get list ls cat
  grep rg echo which find sed head tail cp mv chmod apt apt-get brew pip logs -e --version --help -h`);

/** With one of these a command only says what it is, or what it would do. */
const IDLE_FLAGS =
  names(`--version --help --dry-run --dry-run=client --dry-run=server --collect-only --co --list --listTests
  --list-tests`);

const CHECK_WORD =
  /(?:^|[-_:./])(?:t|tests?|specs?|e2e|nextest|build|compile|assemble|lint|checks?|clippy|vet|verify|validate|typecheck|types|tsc|analy[sz]e|credo|dialyzer|runtests?)(?:$|[-_:.A-Z])/;
const TOOL_CHECKS =
  /^(?:g?make(?: -j ?\d*| -[sk]| -C \S+| all| \w+=\S*)*$|mvnw? .*\b(?:install|package)\b|(?:cypress|pre-commit) run|biome ci|npm run ci$)/;

/** Programs, and the arguments with which they do something lasting. */
const EFFECTS: readonly (readonly [programs: string, args: RegExp])[] = [
  [
    'git',
    /^(?:-[cC] \S+ |--\S+ )*(?:commit|push|merge|rebase|cherry-pick|revert|tag (?!-[ln]|--(?:list|sort|contains|points-at|merged))\S+|reset --hard) /,
  ],
  ['jj', /^(?:commit|git push) /],
  [
    'gh glab',
    /^(?:(?:pr|mr|issue|release|repo) (?:create|merge|close|comment|review|edit|delete)|workflow run) /,
  ],
  ['npm pnpm yarn bun cargo poetry uv deno dart mix', /^(?:(?:npm |pub |hex\.)?publish|version (?!-)\S+) /],
  ['twine gem docker podman', /^(?:upload|push) /],
  ['terraform tofu pulumi cdk kubectl', /^(?:apply|destroy|delete|up|deploy) /],
  ['helm alembic liquibase', /^(?:install|uninstall|upgrade|downgrade|update) /],
  ['goose dbmate migrate', /(?:^| )(?:up|down) /],
  ['dotnet', /^(?:nuget push|ef database update) /],
  ['prisma supabase drizzle-kit', /^(?:db )?push /],
  ['diesel sqlx typeorm', /^migrat\w+[ :]run /],
];
const EFFECT_RUNNERS =
  names(`npm pnpm yarn bun make just task rake rails mix manage.py artisan django-admin prisma knex
  sequelize drizzle-kit flyway mvn gradle gradlew vercel netlify fly flyctl wrangler firebase serverless`);
const EFFECT_WORD = /(?:^|[-_:./])(?:migrate|deploy|publish|release)(?:$|[-_:.])(?!status)/;

export function classify(words: string[]): Classified | undefined {
  const [first, ...rest] = words;
  if (first === undefined) return undefined;
  if (/^\w+=/.test(first)) return classify(rest);
  const program = programName(first);
  if (rest.some((word) => IDLE_FLAGS.has(word))) return undefined;
  const wraps =
    WRAPPERS.has(program) ||
    (WRAPPING_TOOLS.has(program) && rest.some((word) => WRAPPING_SUBCOMMANDS.has(word)));
  const { inner, own = rest } = wraps ? unwrap(rest, program) : {};
  if (inner) return inner;
  const kind = directKind(program, first, own);
  return kind && { kind, words: [program, ...rest] };
}

/** The command that a wrapper runs. If that is known to prove nothing, only the words before it are the wrapper's `own`. */
function unwrap(rest: string[], wrapper: string): { inner?: Classified; own?: string[] } {
  let isRestTried = false;
  // Wrappers have flags and values of their own, so each word is tried as the start of the command.
  for (const [index, word] of rest.slice(0, 12).entries()) {
    const own = rest.slice(0, index);
    if (NOT_RUNNING.has(word) && !(word === '-e' && wrapper.startsWith('docker'))) return { own };
    if (word.startsWith('-')) continue;
    const inner = isRestTried ? undefined : classify(rest.slice(index));
    if (inner) return { inner };
    const program = programName(word);
    if (FORMATTER.test(`${program} ${rest[index + 1]}`)) return { own };
    // A wrapper inside a wrapper has tried the remaining words itself.
    isRestTried ||= WRAPPERS.has(program) || WRAPPING_TOOLS.has(word);
  }
  return {};
}

function directKind(program: string, invokedAs: string, rest: string[]): Classified['kind'] | undefined {
  const line = [program, ...rest].join(' ');
  const targets = rest.filter((word) => !word.startsWith('-')).slice(0, 4);
  const effects = EFFECTS.find(([programs]) => ` ${programs} `.includes(` ${program} `));
  if (effects?.[1].test(`${rest.join(' ')} `)) return 'effect';
  if (CHECK_TOOLS.has(program) || TOOL_CHECKS.test(line)) return 'check';
  if (FORMATTER.test(line))
    return rest.some((word) => /^--check(?:-only)?$/.test(word)) ? 'check' : undefined;
  if (program === 'node') return rest.includes('--test') ? 'check' : undefined;
  if (NOT_RUNNING.has(targets[0] ?? '')) return undefined;
  const checks = RUNNERS.has(program) && targets.some((word) => CHECK_WORD.test(word));
  if (checks || (RUNNERS.has(program) && rest.some((word) => word === '--check' || word === '--build')))
    return 'check';
  if (
    EFFECT_RUNNERS.has(program) &&
    targets.some((word) => EFFECT_WORD.test(word)) &&
    !targets.includes('status')
  ) {
    return 'effect';
  }
  const isScript = /\.(?:sh|py|[cm]?[jt]s|rb|ps1)$|^\.{0,2}[\w.-]*\/(?!.*\.)/.test(invokedAs);
  if (!isScript || /^\/(?:usr|bin)\//.test(invokedAs)) return undefined;
  if (CHECK_WORD.test(program) || /(?:^|\/)\.?ci[/.]/.test(invokedAs)) return 'check';
  return EFFECT_WORD.test(program) ? 'effect' : undefined;
}

function programName(word: string): string {
  return path.posix
    .basename(word)
    .replace(/\.(?:exe|cmd|bat)$|@[\w.]+$/, '')
    .replace(/^python[\d.]+$/, 'python');
}
