import type { Fields } from './payload.ts';

export { demoHost } from './claude-code/demo.ts';
export { claudeCode as demoAdapter } from './claude-code/index.ts';

/** Makes payloads as a host sends them, for `harn demo` to play through the real hooks. */
export interface DemoHost {
  start(): Fields;
  prompt(text: string): Fields;
  edit(file: string): Fields;
  passed(command: string, output: string): Fields;
  failed(command: string, output: string): Fields;
  checklist(statusByItem: Record<string, string>): Fields;
  reply(text: string): Fields;
  beforeCompaction(): Fields;
  afterCompaction(): Fields;
  injectedText(hookOutput: string): string;
}
