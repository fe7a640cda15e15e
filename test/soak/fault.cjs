// Preloaded into a built hook or command, this makes its Nth change to the disk go wrong: FAULT=<kind>:<N>.
//   kill       the process gets SIGKILL there, halfway through if the change is a write
//   full       that write takes half of its bytes, and from then on nothing fits
//   read-only  that change and every later one is refused
const fs = require('node:fs');

const [kind, at] = process.env.FAULT.split(':');
const real = { ...fs };
const NEEDS_SPACE = ['writeSync', 'writeFileSync', 'mkdirSync'];
const OTHER_CHANGES = ['openSync', 'renameSync', 'unlinkSync', 'rmSync', 'fsyncSync', 'lutimesSync'];
let changes = 0;
let isInsideChange = false;

for (const name of kind === 'full' ? NEEDS_SPACE : [...NEEDS_SPACE, ...OTHER_CHANGES]) {
  fs[name] = (...args) => {
    if (isInsideChange || !changesDisk(name, args)) return real[name](...args);
    isInsideChange = true;
    try {
      return ++changes < Number(at) ? real[name](...args) : goWrong(name, args);
    } finally {
      isInsideChange = false;
    }
  };
}

function changesDisk(name, [target, flags = 'r']) {
  if (name === 'openSync') return typeof flags === 'string' ? flags !== 'r' : flags & fs.constants.O_WRONLY;
  return target !== 1 && target !== 2;
}

function goWrong(name, [target, data, options]) {
  const isFirst = changes === Number(at);
  if (isFirst) real.writeSync(2, 'FAULT\n');
  if (isFirst && kind !== 'read-only' && name.startsWith('write')) {
    const bytes = Buffer.from(data);
    const half = bytes.subarray(0, bytes.length >> 1);
    if (name === 'writeFileSync') real.writeFileSync(target, half, options);
    else real.writeSync(target, half);
    // As the system call does: a short write is not an error.
    if (name === 'writeSync' && kind === 'full') return half.length;
  }
  if (kind === 'kill') process.kill(process.pid, 'SIGKILL');
  const code = kind === 'full' ? 'ENOSPC' : 'EROFS';
  throw Object.assign(new Error(`${code}: injected, ${name}`), { code, syscall: name });
}
