import { recordedItem } from '../../session/record/text.ts';
import type { HookContext } from '../context.ts';

export async function onChecklistItem({ event: { detail }, project, record }: HookContext): Promise<void> {
  if (detail.type === 'checklist_item')
    await record({ type: 'checklist_item', item: recordedItem(project, detail.item) });
}
