import { runStatusLine } from '../src/runner/status-line.ts';

void runStatusLine(process.argv.includes('--global') ? 'user' : 'project');
