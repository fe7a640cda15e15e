import { runHook } from '../src/runner/run.ts';

runHook('task-completed', { checklist_item: {} });
