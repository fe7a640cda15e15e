/** Runs doctor, and lists what it found as `status id`, leaving out what is ok. */
export function doctor(box, { flags = [], run = (args) => box.tryHarn(args, options), ...options } = {}) {
  const { status, stdout, stderr } = run(['doctor', '--json', ...flags]);
  if (stdout === '') throw new Error(stderr);
  const report = JSON.parse(stdout);
  const checks = [...report.hosts.flatMap((host) => host.checks), ...report.checks];
  const found = checks.filter((check) => check.status !== 'ok');
  const silent = found.find((check) => !check.remedy);
  if (silent) throw new Error(`No remedy for: ${silent.message}`);
  return {
    ...report,
    status,
    found: found.map((check) => `${check.status} ${check.id}`),
    problems: found.filter((check) => check.status === 'problem').map((check) => check.id),
    message: (id) => checks.flatMap((check) => (check.id === id ? check.message : [])).join('\n'),
  };
}

export function editJson(box, file, edit) {
  const value = JSON.parse(box.read(file));
  edit(value);
  box.write(file, JSON.stringify(value, null, 2));
}
