import { nameKind } from './secret-names.ts';
import type { Span } from './spans.ts';
import { isPath, isStandIn, isWords, looksChosen, looksRandom } from './values.ts';

/** One word of a command, without its quotes, and where it stands in the text. */
export interface ShellWord {
  value: string;
  start: number;
  end: number;
}

/**
 * Where programs take a secret without naming it. A row holds a program, with any subcommand that must follow, and
 * its options. `-p=` takes its value only attached, and `-u:` takes `user`, that separator and the password.
 */
const OPTIONS = `
  mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump 7z 7za 7zz rar unrar > -p=
  sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell couchbase-cli > -p
  docker/login podman/login buildah/login nerdctl/login skopeo/login oras/login crane/login helm/login > -p
  az/login oc/login cf/login fly/login twine/upload xcrun/altool keychain rabbitmqadmin arangosh > -p
  sqlcmd bcp osql isql tsql mssql-cli zip unzip ipmitool mosquitto_pub mosquitto_sub iperf > -P
  redis-cli valkey-cli keydb-cli redis-benchmark > -a
  ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd > -w
  ldappasswd slappasswd > -s
  security/add-generic-password security/add-internet-password > -w
  security/unlock-keychain security/create-keychain useradd usermod > -p
  security/import ssh-keygen > -P
  ssh-keygen > -N
  openssl > -k -K -passin -passout -pass -password -hmac
  snmpwalk snmpget snmpset snmpbulkwalk > -c -A -X
  nuget/push dotnet/push choco/push > -k
  gh/secret > -b --body
  az/secret aws/put-parameter > --value
  aws > --secret-string
  signtool > /p
  xfreerdp wlfreerdp > /p
  plink pscp putty > -pw
  codecov doctl vercel > -t
  schtasks > /rp
  apksigner > --ks-pass --key-pass
  curl > -u: -U: --user: --proxy-user: -E: --cert:
  http https xh > -a: --auth:
  ab > -A:
  etcdctl > --user:
  skopeo podman buildah > --creds: --src-creds: --dest-creds:
  lftp > -u,
  smbclient rpcclient smbget winexe > -U% --user%`;

/** Programs whose secret is known by its position. The group is the secret, in the arguments joined by line breaks. */
const POSITIONS: Record<string, RegExp> = {
  htpasswd: /^(?=(?:.*\n)*?-\w*b)(?:.*\n){2,8}(.+)$/,
  mosquitto_passwd: /^(?=(?:.*\n)*?-b\n)(?:.*\n){3,5}(.+)$/,
  rabbitmqctl: /(?:add_user|change_password|authenticate_user)\n.+\n(.+)/,
  mysqladmin: /(?:^|\n)password\n(.+)/,
  'redis-cli': /(?:^|\n)auth\n(?:.+\n)?(.+)$/i,
  vault: /^(?:login|operator\nunseal)\n(?:-.*\n)*([^-\n][^=\n]*=*)$/,
  openssl: /^passwd\n(?:.*\n){0,5}([^-\n].*)$/,
  wpa_passphrase: /^.+\n(.+)/,
  net: /^(?:user\n.+|use\n(?:.+\n){1,2}\/user:.+)\n([^/\n].*)/,
  poetry: /^config\nhttp-basic.+\n.+\n(.+)/,
  composer: /(?:^|\n)http-basic.+\n.+\n(.+)/,
  bundle: /^config\n(?:.+\n){1,3}[^:\n]+:([^/\n].*)/,
  networksetup: /^-setairportnetwork\n.+\n.+\n(.+)/,
  snyk: /^auth\n(.+)/,
  pulumi: /^config\nset\n(?=(?:.*\n)*--secret)(?:--.*\n)*.+\n(?:--.*\n)*([^-\n].*)/,
  mc: /^(?:alias\nset|config\nhost\nadd)\n.+\n.+\n.+\n(.+)/,
  cf: /^auth\n.+\n(.+)/,
  sqlplus: /^(?:-.*\n)*\w+\/([^@\n]+)/,
  expdp: /^\w+\/([^@\n]+)/,
  impdp: /^\w+\/([^@\n]+)/,
  ngrok: /authtoken\n(.+)/,
  rclone: /^obscure\n(.+)/,
  'ansible-vault': /^encrypt_string\n([^-\n].*)/,
  'convertto-securestring': /^(?:-\w+\n)*([^-\n].*)/i,
};

/** Commands that read a secret from their standard input. */
export const READS_SECRET =
  /--?[\w-]{0,20}(?:pass\w{0,6}|token|secret|key)-(?:stdin|fd)\b|--with-(?:token|api-key)\b|\bsudo (?:-\w{1,4} ){0,3}-\w?S|\b(?:ch|smb|vnc|ht|k)?passwd\b(?!\S)(?<!\/passwd)|\b(?:kinit|cryptsetup|secret-tool)\b|\bsecrets? (?:set|create|put|versions add)\b|\b(?:pass insert|env add|vault login)\b/;

/** Words after which come a name and its value, as in `git config NAME VALUE`. */
const SETTER = /^(?:set|setx|setenv|config|configure|put|add|--env|--set|--var|env)$|[:-]set$/i;
const MAX_ARGUMENTS = 100;

let programs: Set<string> | undefined;
let rows: string[][][] | undefined;

/** Built on first use, since most hooks redact nothing. */
export function programNames(): Set<string> {
  programs ??= new Set([
    ...Object.keys(POSITIONS),
    ...(OPTIONS.match(/(?<= )[^\s/-][^\s/]+(?=[ /])/g) ?? []),
  ]);
  return programs;
}

export function isProgram(name: string): boolean {
  return programNames().has(name);
}

/** The secrets among the words of one simple command. A program may stand anywhere, as after `sudo` or `docker exec`. */
export function* findInWords(text: string, words: ShellWord[]): Iterable<Span> {
  const seen = new Set<string>();
  for (const [index, word] of words.entries()) {
    const program = word.value.replace(/^.*\/|\.exe$/gs, '').toLowerCase();
    if (!isProgram(program) || seen.has(program)) continue;
    seen.add(program);
    const args = words.slice(index + 1, index + MAX_ARGUMENTS);
    for (const [found, secret] of [...inOptions(program, args), ...atPosition(program, args)]) {
      if (isLiteral(secret)) yield spanIn(text, found, secret);
    }
  }
  const setter = words.findIndex(({ value }) => SETTER.test(value));
  for (let index = setter + 1; setter >= 0 && index < words.length - 1; index++) {
    const [name, word] = words.slice(index, index + 2) as [ShellWord, ShellWord];
    const kind = /^[\w.:/@-]{1,120}$/.test(name.value) && nameKind(name.value.replace(/.*[:/]/, ''));
    const isSecret = looksRandom(word.value) || (kind !== 'possible' && looksChosen(word.value));
    if (kind && isSecret && isLiteral(word.value) && !/^-|=./.test(word.value))
      yield spanIn(text, word, word.value);
  }
}

/** The place of a word's part. If quotes or escapes break the part up, it is the whole word. */
export function spanIn(text: string, { start, end }: ShellWord, part: string): Span {
  const at = text.slice(start, end).lastIndexOf(part);
  return at < 0 ? [start, end] : [start + at, start + at + part.length];
}

export function isLiteral(value: string): boolean {
  return !isStandIn(value) && !isPath(value) && !/^(?:\d+:\d+$|(?:env|file|fd):|stdin$)/.test(value);
}

function* inOptions(program: string, args: ShellWord[]): Iterable<[ShellWord, string]> {
  const applies = (name: string): boolean =>
    name === program ||
    (name.startsWith(`${program}/`) && args.some(({ value }) => name === `${program}/${value}`));
  rows ??= OPTIONS.split('\n').map((row) => row.split(' > ').map((half) => half.split(' ')));
  for (const option of rows.flatMap(([programs, options = []]) => (programs?.some(applies) ? options : []))) {
    const [, flag = '', form = ''] = /^(.*?)([=:,%]?)$/.exec(option) ?? [];
    const isShort = /^-.$/.test(flag);
    for (const [index, word] of args.entries()) {
      const isCluster =
        isShort && form === ':' && /^-[a-zA-Z]{2,5}$/.test(word.value) && word.value.endsWith(flag.slice(1));
      const isApart = word.value === flag || isCluster;
      const canAttach = isShort ? program !== 'openssl' : /[=:]/.test(word.value[flag.length] ?? '');
      const holder = isApart ? args[index + 1] : canAttach && word.value.startsWith(flag) ? word : undefined;
      if (!holder || (isApart && (form === '=' || /^--?[a-z-]+$/i.test(holder.value)))) continue;
      const value = isApart
        ? holder.value
        : holder.value.slice(flag.length).replace(isShort ? /^=/ : /^./, '');
      yield [holder, form === '' || form === '=' ? value.replace(/^pass:/, '') : passwordOf(value, form)];
      // What follows is another program, with options of its own.
      if (program === 'sshpass') return;
    }
  }
}

/** Some services take a key as the user's name, with no password. */
function passwordOf(login: string, separator: string): string {
  const [user = '', ...rest] = login.split(separator);
  const password = rest.join(separator);
  return looksRandom(user) && (password.length < 3 || isWords(password)) ? user : password;
}

function atPosition(program: string, args: ShellWord[]): [ShellWord, string][] {
  if (!Object.hasOwn(POSITIONS, program)) return [];
  const secret = POSITIONS[program]?.exec(
    args.map(({ value }) => value.replaceAll('\n', ' ')).join('\n'),
  )?.[1];
  const word = secret && args.findLast(({ value }) => value.includes(secret));
  return word ? [[word, secret]] : [];
}
