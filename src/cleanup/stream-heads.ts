import { sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { readCapsule } from '#capsule/read';
import { type Capsule, isOfSubagent, workedAt } from '#capsule/schema';
import { readStream } from '#capsule/stream-index';

type Head = { id: string; workedAt: string };

/**
 * Each stream's latest checkpoint, among those that its index names and those that were shown here. A checkpoint
 * stops being a head only once a later one has been read, so a lost index keeps more and never less.
 */
export class StreamHeads {
  private readonly heads = new Map<string, Head | undefined>();

  constructor(private readonly store: Store) {}

  consider(capsule: Capsule): void {
    if (isOfSubagent(capsule)) return;
    const { stream } = capsule;
    const head = this.heads.has(stream) ? this.heads.get(stream) : this.fromIndex(stream);
    this.heads.set(stream, head && head.workedAt >= workedAt(capsule) ? head : asHead(capsule));
  }

  ids(): Set<string> {
    return new Set([...this.heads.values()].flatMap((head) => head?.id ?? []));
  }

  private fromIndex(stream: string): Head | undefined {
    for (const { session_hash, generation, capsule_id } of readStream(this.store, stream).entries) {
      const stored = readCapsule(this.store, sessionFilesByHash(this.store, session_hash), generation);
      if (typeof stored !== 'string' && stored.capsule.capsule_id === capsule_id)
        return asHead(stored.capsule);
    }
    return undefined;
  }
}

function asHead(capsule: Capsule): Head {
  return { id: capsule.capsule_id, workedAt: workedAt(capsule) };
}
