import { oneLine } from '#base/text/quote';
import type { Graph, GraphNode } from './graph.ts';

/** Mermaid reads markup even inside quotes, and takes a line with "direction TB" anywhere in it for a statement. */
const NOT_PLAIN = /[^\p{L}\p{M}\p{N} ./_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction) /giu;

/** A flowchart. Nodes are numbered, so that names occur only inside labels. */
export function drawMermaid({ nodes, edges }: Graph): string[] {
  const ids = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  return [
    'flowchart LR',
    ...nodes.map((node) => `  ${ids.get(node.id)}${shape(node)}`),
    ...edges.map(({ src, dst, rel }) => `  ${ids.get(src)} -->|${rel}| ${ids.get(dst)}`),
  ];
}

function shape({ type, name, displayId, exists }: GraphNode): string {
  const text = oneLine([displayId, name, exists === false && '- gone'].filter(Boolean).join(' '));
  const label = `"${text.replace(NOT_PLAIN, (character) => `#${character.codePointAt(0)};`)}"`;
  return type === 'task' ? `([${label}])` : `[${label}]`;
}
