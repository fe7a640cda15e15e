import { runHook } from '../src/runner/run.ts';

runHook('task-created', { checklist_item: {} });
