import path from 'node:path';
import type { SkillConvention } from './host-setup.ts';

/**
 * The folder that Codex, Gemini CLI, Copilot CLI and OpenCode all read. Each gets the same files there: a second
 * copy in a host's own folder would be reported as a conflict. The companion keeps Codex's model from using them.
 */
export function sharedSkills(prefix: string): SkillConvention {
  return {
    folder: { project: '.agents/skills', user: (home) => path.join(home, '.agents', 'skills') },
    prefix,
    companions: { 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' },
  };
}
