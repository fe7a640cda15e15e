import { runHook } from '#runner/run';

runHook('task-created', { checklist_item: {} });
