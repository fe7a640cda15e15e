import path from 'node:path';
import { ago, count } from '#base/text/format';
import { table, wrap } from '#base/text/layout';
import type { Diagnosis, ReportedCheck } from '#setup/doctor/doctor';

type Host = Diagnosis['hosts'][number];

const INDENT = ' '.repeat(11);

export function diagnosisLines(diagnosis: Diagnosis): string[] {
  const { hosts, checks, fixed, not_fixed } = diagnosis;
  const repairs = [
    ...fixed.map((text) => labelled('fixed', text)),
    ...not_fixed.map((text) => labelled('failed', text)),
  ];
  return [
    ...(repairs.length > 0 ? ['Repairs', ...repairs, ''] : []),
    ...hosts.flatMap((host) => [host.label, ...host.checks.flatMap(checkLines), ...eventLines(host), '']),
    'Project',
    ...checks.flatMap(checkLines),
    '',
    wrap(verdictLine(diagnosis)),
  ];
}

function checkLines({ status, message, remedy }: ReportedCheck): string[] {
  return [labelled(status, message), ...(remedy ? [wrap(`Remedy: ${remedy}`, INDENT)] : [])];
}

function labelled(label: string, text: string): string {
  const here = path.join(process.cwd(), path.sep);
  const short = here.length > 1 ? text.replaceAll(` ${here}`, ' ') : text;
  return `  ${label}`.padEnd(INDENT.length) + wrap(short, INDENT).trimStart();
}

function eventLines({ configured, seen_firing, events }: Host): string[] {
  if (!configured || !seen_firing) return [];
  const rows = events.map(({ name, last_seen }) => [name, last_seen ? ago(last_seen) : 'not seen yet']);
  return table(rows).map((line) => INDENT + line);
}

function verdictLine({ verdict, hosts, checks }: Diagnosis): string {
  const problems = [...hosts.flatMap((host) => host.checks), ...checks].filter(
    ({ status }) => status === 'problem',
  );
  const fixable = problems.filter((check) => check.fixable).length;
  if (verdict === 'problems')
    return `${count(problems.length, 'problem')}.${fixable > 0 ? ` \`harn doctor --fix\` repairs ${fixable}.` : ''}`;
  const states = hosts
    .filter(({ configured }) => configured)
    .map(
      ({ label, seen_firing }) => `${label} is configured${seen_firing ? ' and' : ', but not'} seen firing.`,
    );
  return [
    ...states,
    verdict === 'working' ? 'No problems.' : 'Take the pending steps to confirm the setup.',
  ].join(' ');
}
