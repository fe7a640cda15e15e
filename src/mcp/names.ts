export const TOOL_NAMES = {
  create: 'create_checkpoint',
  list: 'list_checkpoints',
  load: 'load_checkpoint',
  correct: 'correct_checkpoint',
  task: 'task',
  pin: 'pin',
  recall: 'recall',
} as const;
