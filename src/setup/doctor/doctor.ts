import { errorCode, errorMessage } from '#base/errors';
import { loadPrivacy } from '#base/privacy/privacy';
import type { Location } from '#base/project/locate';
import { openProject, type Project } from '#base/project/project';
import { defaultSettings } from '#base/settings/settings';
import { Store } from '#base/store/store';
import { type Check, guarded, problem, warning } from './check.ts';
import { environmentChecks, gitChecks, settingsChecks } from './environment-checks.ts';
import { anyHostCheck, examineHosts, type HostReport } from './hosts.ts';
import { logChecks } from './log-checks.ts';
import { storeChecks } from './store-checks.ts';

export type ReportedCheck = Omit<Check, 'repair'> & { fixable: boolean };

export interface Diagnosis {
  /** No check found a problem. */
  ok: boolean;
  /** `working` needs every wired host to have been seen firing, with no approval outstanding. */
  verdict: 'working' | 'configured' | 'problems';
  hosts: (Omit<HostReport, 'checks'> & { checks: ReportedCheck[] })[];
  checks: ReportedCheck[];
  /** What `--fix` did, and what it tried in vain. */
  fixed: string[];
  not_fixed: string[];
}

interface Examination {
  project: Project;
  hosts: HostReport[];
  checks: Check[];
}

const GIT_MS = 10_000;

/** Examines the hosts and the project. With `fix` it first repairs what is safe to, and reports what remains. */
export async function diagnose(location: Location, { fix = false } = {}): Promise<Diagnosis> {
  const repairs = fix ? await repair(location) : { fixed: [], notFixed: [] };
  const examination = await examine(location, { probe: true });
  const { project, hosts, checks } = examination;
  const { redact } = project.privacy;
  const reported = ({ repair, message, ...check }: Check): ReportedCheck => ({
    ...check,
    message: redact(message),
    fixable: repair !== undefined,
  });
  const has = (status: Check['status']): boolean =>
    allChecks(examination).some((check) => check.status === status);
  return {
    ok: !has('problem'),
    verdict: has('problem') ? 'problems' : has('pending') ? 'configured' : 'working',
    hosts: hosts.map((host) => ({ ...host, checks: host.checks.map(reported) })),
    checks: checks.map(reported),
    fixed: repairs.fixed.map(redact),
    not_fixed: repairs.notFixed.map(redact),
  };
}

interface Repairs {
  fixed: string[];
  notFixed: string[];
}

async function repair(location: Location): Promise<Repairs> {
  const outcome: Repairs = { fixed: [], notFixed: [] };
  // Wrong permissions can hide other faults, so they go first and the rest is looked at afresh.
  for (const isFirstRound of [true, false]) {
    for (const check of allChecks(await examine(location, { probe: false }))) {
      if (!check.repair || (check.id === 'permissions') !== isFirstRound) continue;
      try {
        outcome.fixed.push(await check.repair());
      } catch (error) {
        outcome.notFixed.push(errorMessage(error));
      }
    }
  }
  return outcome;
}

async function examine(location: Location, options: { probe: boolean }): Promise<Examination> {
  const { project, checks: opening } = await open(location);
  const hosts = await examineHosts(project, options);
  const store = await guardedStore(project);
  const checks = [
    ...anyHostCheck(hosts),
    ...environmentChecks(),
    ...opening,
    ...store,
    ...(await gitChecks(project)),
  ];
  return { project, hosts, checks };
}

async function guardedStore(project: Project): Promise<Check[]> {
  try {
    project.store.exists();
  } catch (error) {
    const message = `Nothing can be recorded: ${errorMessage(error).replace(/ Remove it\.$/, '')}`;
    return [problem('store', message, 'Remove it. The next hook makes a new store.')];
  }
  return [
    ...(await guarded('store', () => storeChecks(project))),
    ...(await guarded('errors', () => logChecks(project.store))),
  ];
}

/** Settings are loaded through the store, and a store that cannot be opened is what doctor is for. */
async function open(location: Location): Promise<{ project: Project; checks: Check[] }> {
  try {
    const project = await openProject(location);
    return { project, checks: settingsChecks(project) };
  } catch (error) {
    const settings = defaultSettings();
    const project: Project = {
      ...location,
      store: new Store(location.root),
      settings,
      settingsProblem: null,
      privacy: await loadPrivacy(settings.privacy),
      subprocessMs: () => GIT_MS,
    };
    const message = `Settings were not checked, since the store cannot be opened (${errorCode(error)}).`;
    return { project, checks: [warning('settings', message, 'Mend the store and run `harn doctor` again.')] };
  }
}

function allChecks({ hosts, checks }: Examination): Check[] {
  return [...hosts.flatMap((host) => host.checks), ...checks];
}
