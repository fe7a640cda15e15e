import { runStatusLine } from '#runner/status-line';

void runStatusLine(process.argv.includes('--global') ? 'user' : 'project');
