import { isUtf8 } from 'node:buffer';

type FileStatus = 'modified' | 'added' | 'deleted' | 'renamed' | 'untracked' | 'conflicted';

export interface StatusEntry {
  path: string;
  /** The name as the file system has it, which need not be UTF-8. */
  rawPath: Buffer;
  from?: string;
  status: FileStatus;
  staged: boolean;
  unstaged: boolean;
  isSubmodule: boolean;
  /** The name stands for untracked files that are too many to list. */
  unlisted?: true;
}

export interface Status {
  branch: string | null;
  head: string | null;
  /** Without the untracked ones, which are only named, since they may be very many. A folder stands for all in it. */
  entries: StatusEntry[];
  untracked: string[];
}

/** Without `--untracked-files`, so that `status.showUntrackedFiles` holds and a huge folder is not walked. */
export const STATUS_ARGUMENTS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--ignore-submodules=none',
  '--renames',
];

/** Git prints the last two when HEAD names a ref outside refs/heads, as jj makes it before the first commit. */
const NO_BRANCH = ['(detached)', '(null)', '(unknown)'];

/** How many fields come before the path, by record type. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10 };

export function parseStatus(output: Buffer): Status {
  const status: Status = { branch: null, head: null, entries: [], untracked: [] };
  const records = splitRecords(output).values();
  for (const record of records) {
    if (record.startsWith('?')) {
      status.untracked.push(record.slice(2));
      continue;
    }
    const fields = record.split(' ');
    const [type = '', code = '', detail = ''] = fields;
    if (type === '#' && code === 'branch.oid' && detail !== '(initial)') status.head = detail;
    if (type === '#' && code === 'branch.head' && !NO_BRANCH.includes(detail))
      status.branch = decodeName(detail);
    const pathField = FIELDS_BEFORE_PATH[type];
    if (pathField === undefined) continue;
    const name = fields.slice(pathField).join(' ');
    const from: string | undefined = type === '2' ? records.next().value : undefined;
    status.entries.push({
      path: decodeName(name),
      rawPath: Buffer.from(name, 'latin1'),
      ...(from !== undefined && { from: decodeName(from) }),
      status: fileStatus(type, code),
      staged: (type === '1' || type === '2') && code[0] !== '.',
      unstaged: (type === '1' || type === '2') && code[1] !== '.',
      isSubmodule: detail.startsWith('S'),
    });
  }
  return status;
}

export function untrackedEntry(name: string): StatusEntry {
  const rawPath = Buffer.from(name, 'latin1');
  return {
    path: decodeName(name),
    rawPath,
    status: 'untracked',
    staged: false,
    unstaged: false,
    isSubmodule: false,
  };
}

/** The records of `-z` output, with one character for each byte; `decodeName` makes text of them. */
export function splitRecords(output: Buffer): string[] {
  return output.toString('latin1').split('\0');
}

/** Bytes that are not UTF-8 are escaped rather than replaced, so that two such names stay distinct. */
export function decodeName(name: string): string {
  const bytes = Buffer.from(name, 'latin1');
  return isUtf8(bytes)
    ? bytes.toString()
    : name.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

function fileStatus(type: string, code: string): FileStatus {
  if (type === 'u') return 'conflicted';
  if (code.includes('D')) return 'deleted';
  if (type === '2') return 'renamed';
  return code.includes('A') ? 'added' : 'modified';
}
