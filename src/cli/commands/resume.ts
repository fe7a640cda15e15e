import type { Command } from 'commander';
import { describeCheckpoint } from '../../continuation/describe.ts';
import { briefFromCheckpoint, inheritCheckpoint, resumeCandidates } from '../../continuation/resume.ts';
import { HarnError } from '../../errors.ts';
import { resolveInstance, type SessionChoice } from '../../sessions/resolve.ts';
import { currentProject, withExample } from '../options.ts';
import { print } from '../output.ts';

export function registerResume(program: Command): void {
  const resume = program
    .command('resume')
    .description('pick up a checkpoint in this session')
    .argument('[id]', "a checkpoint's id or a prefix of it (default: the stream's latest)")
    .option('--session <id>', 'the session that takes the work over')
    .option('--stream <name>', 'the line of work (default: the branch)')
    .action(async (id: string | undefined, flags: SessionChoice & { stream?: string }) => {
      const project = await currentProject();
      const reader = resolveInstance(project, flags);
      const [stored, ...others] = await resumeCandidates(project, reader, { id, stream: flags.stream });
      if (!stored)
        throw new HarnError(
          'no_checkpoint',
          'This stream has no checkpoint yet. `harn checkpoint create` makes one.',
        );
      print((await briefFromCheckpoint(project, stored, reader, project.settings.briefing.max_bytes)).text);
      if (others.length > 0) {
        print(
          '',
          'Other recent checkpoints:',
          ...others.map((other) => `- ${other.capsule.capsule_id} ${describeCheckpoint(other)}`),
        );
      }
      await inheritCheckpoint(project, stored, reader);
    });
  withExample(resume, 'harn resume');
}
