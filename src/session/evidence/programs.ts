import path from 'node:path';

export const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/** These print what is in a file or somewhere else, and change nothing. They fail when they find nothing. */
export const LOOKERS =
  names(`ls cat bat zcat head tail less more grep egrep fgrep rg ag ack find fd tree which whereis type test [ stat file
  diff cmp wc du df nl cut tr sort uniq column jq yq awk sed strings xxd od ps pgrep lsof ss netstat realpath readlink
  basename dirname printenv man journalctl`);

/** These print nothing of their own, and as good as never fail. */
export const QUIET = names(
  'cd pushd popd echo printf true : export unset set source . sleep date pwd wait exit tee clear ulimit umask',
);

/** Whatever follows one of these is a name or a text, never a command or a task. */
const TAKE_NAMES =
  names(`mkdir rmdir rm cp mv ln touch chmod chown tar zip unzip gzip rsync scp open xdg-open code vi vim nano kill
  pkill killall alias unalias hash read tmux screen ping dig host nc curl wget http https xh git jj gh glab hg svn psql
  mysql mariadb sqlite3 mongosh mongo redis-cli createdb dropdb systemctl service apt apt-get apt-cache dpkg dnf yum
  apk brew pip pip3 gem ssh harn trap for mktemp patch tldr help info say whatis locate local declare rimraf serve
  workon kubectx kubens`);

export function runsNothingNamed(program: string): boolean {
  return LOOKERS.has(program) || QUIET.has(program) || TAKE_NAMES.has(program);
}

export function programName(word: string): string {
  return path.posix
    .basename(word.replaceAll('\\', '/'))
    .replace(/\.(?:exe|cmd|bat|phar)$|(?<=.)@[\w.^~-]{1,40}$/, '')
    .replace(/^(python|pip|gcc|g\+\+|clang|clang\+\+|php)-?[\d.]+$/, '$1');
}

export function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}

/** A step's program and its arguments, without the assignments before it. */
export function invocation(words: string[]): [program: string, ...args: string[]] {
  const start = Math.max(
    0,
    words.findIndex((word) => !isAssignment(word)),
  );
  return [programName(words[start] ?? ''), ...words.slice(start + 1)];
}

/** The arguments that are neither flags nor the values of the flags named. */
export function operands(args: string[], takesValue?: RegExp): string[] {
  return args.filter((arg, index) => {
    const previous = args[index - 1] ?? '';
    return !arg.startsWith('-') && !(previous.startsWith('-') && takesValue?.test(previous));
  });
}

/** The value of a flag, given after it or after `=`. */
export function flagValue(args: string[], flag: RegExp): string | undefined {
  const index = args.findIndex((arg) => arg.startsWith('-') && flag.test(arg.split('=', 1)[0] ?? ''));
  const arg = args[index];
  return arg?.includes('=') ? arg.slice(arg.indexOf('=') + 1) : arg && args[index + 1];
}

/** With one of these a command only says what it is, or what it would do. They are in lower case, without `-` and `_`. */
const IDLE_FLAGS =
  names(`dryrun ddryrun dry whatif noop simulate pretend justprint recon collectonly co list listtest listtests listenvs
  listall listsuites listgroups listsessions listfilesonly gtestlisttests showconfig showonly printconfig help version
  fixtures markers setupplan question tasks`);

/** Short flags and subcommands that mean the same, for the programs to which they do. */
const IDLE_FOR: [programs: Set<string>, argument: RegExp][] = [
  [names('make gmake'), /^-[Bbdeikrsw]*[nqtv][Bbdeikrsw]*(?:j\d*)?$/],
  [names('just task mise ninja rake go rsync cargo-make mage'), /^-n$/],
  [names('just task tox nox mage invoke inv'), /^(?:-l|--summary|--show)$/],
  [names('gradle gradlew'), /^(?:-m|tasks|help)$/],
  [names('rake rails'), /^-[TPD]$/],
  [names('ctest'), /^-N$/],
  [names('ninja dotnet'), /^-t$/],
  [names('vitest cargo tox'), /^list$/],
  [names('apt apt-get'), /^-s$/],
  [names('tsc eslint jest vitest'), /^(?:-v|--init)$/],
  [names('gcc g++ clang clang++ cc c++'), /^(?:-E|-###|-dumpversion)$/],
];

export function isIdle(program: string, args: string[]): boolean {
  const own = IDLE_FOR.filter(([programs]) => programs.has(program));
  // `-h db` chooses a host.
  if (['-h', '-V'].includes(args.at(-1) ?? '') && !['mvn', 'mvnw', 'ctest'].includes(program)) return true;
  return args.some(
    (arg, index) => isIdleFlag(arg, args[index + 1]) || own.some(([, idle]) => idle.test(arg)),
  );
}

/** A flag however it is spelled, or `DRY_RUN=1`. */
function isIdleFlag(arg: string, next = ''): boolean {
  if (!arg.startsWith('-') && !arg.startsWith('DRY')) return false;
  const [flag = '', value] = arg.toLowerCase().split('=', 2);
  const name = flag.replaceAll('-', '').replaceAll('_', '');
  if (!IDLE_FLAGS.has(name) || ['false', 'none', '0'].includes(value ?? '')) return false;
  // `--version 1.2` chooses a version.
  return name !== 'version' || !/^v?\d/.test(value ?? next);
}
