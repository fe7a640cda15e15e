import type { Command } from 'commander';
import { locate } from '#base/project/locate';
import { type JsonOption, withExample } from '../options.ts';
import { printResult } from '../output.ts';
import { diagnosisLines } from '../results/doctor.ts';

export function registerDoctor(program: Command): void {
  const doctor = program
    .command('doctor')
    .description('check that the hooks run, and say how to mend what does not')
    .option('--fix', 'first repair what is safe to repair')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { fix?: boolean }) => {
      const { diagnose } = await import('../../setup/doctor/doctor.ts');
      const diagnosis = await diagnose(locate(process.cwd()), flags);
      printResult(flags, diagnosis, diagnosisLines);
      if (!diagnosis.ok) process.exitCode = 1;
    });
  withExample(doctor, 'harn doctor', 'harn doctor --fix');
}
