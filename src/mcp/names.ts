export const TOOL_NAMES = {
  create: 'create_checkpoint',
  list: 'list_checkpoints',
  load: 'load_checkpoint',
  pin: 'pin',
  recall: 'recall',
} as const;
