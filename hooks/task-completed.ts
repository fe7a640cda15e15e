import { runHook } from '#runner/run';

runHook('task-completed', { checklist_item: {} });
