import { withoutMachinePaths } from '#base/privacy/machine-paths';
import { redactStrictly } from '#base/privacy/strict';
import type { Project } from '#base/project/project';
import { withCommandsForGit } from '#session/evidence/for-git';
import { onlyKeys, workForGit } from '#session/facts';
import type { Capsule } from './schema.ts';

const SHARED_KEYS =
  'schema_version capsule_id generation created_at message reason author review_status recipient stream supersedes late session context task report repo omitted';
/** A host's ids are random strings, by which a reader finds the session. */
const ID_KEY = /(?:^|_)id$/;

/** The JSON of a copy that may be committed. It has no prompts, pins or absolute paths. */
export function sharedCopy(project: Project, capsule: Capsule): string {
  const [allowed] = onlyKeys<Capsule>(SHARED_KEYS)([capsule]);
  const bare = { ...allowed, worktree: null, work: withCommandsForGit(workForGit(capsule.work)) };
  return JSON.stringify(bare, (key, value) => {
    if (typeof value !== 'string') return value;
    return withoutMachinePaths(project, ID_KEY.test(key) ? value : redactStrictly(project.privacy, value));
  });
}
