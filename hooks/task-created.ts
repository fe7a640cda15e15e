import { onChecklistItem } from '../src/runner/handlers/checklist-item.ts';
import { runHook } from '../src/runner/run.ts';

runHook('task-created', onChecklistItem);
