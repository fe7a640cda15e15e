import { onReply } from '#runner/reactions/turn';
import { runHook } from '#runner/run';

runHook('stop', { reply: onReply });
