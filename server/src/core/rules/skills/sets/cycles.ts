// Cycles in a graph of any size, with no recursion and no search for each node.

export type Graph = ReadonlyMap<string, readonly string[]>;

export interface Cycles {
  /** For each node on a cycle, the next step towards the pivot of its component. */
  readonly next: ReadonlyMap<string, string>;
  /** For each node on a cycle, the step before it on the way from that pivot. */
  readonly previous: ReadonlyMap<string, string>;
}

export function findCycles(graph: Graph): Cycles {
  const reversed = new Map<string, string[]>();
  for (const [from, targets] of graph)
    for (const to of targets) reversed.get(to)?.push(from) ?? reversed.set(to, [from]);
  const next = new Map<string, string>();
  const previous = new Map<string, string>();
  const placed = new Set<string>();
  // Kosaraju: latest to finish first, whatever reaches a node and is not yet placed makes up its component.
  for (const pivot of inFinishingOrder(graph).reverse()) {
    if (placed.has(pivot)) continue;
    const towards = spread(reversed, pivot, (node) => !placed.has(node));
    placed.add(pivot);
    for (const [node, step] of towards) {
      placed.add(node);
      next.set(node, step);
    }
    for (const [node, step] of spread(graph, pivot, (node) => towards.has(node))) previous.set(node, step);
  }
  return { next, previous };
}

function inFinishingOrder(graph: Graph): string[] {
  const finished: string[] = [];
  const seen = new Set<string>();
  const stack = [{ node: undefined as string | undefined, rest: graph.keys() as Iterator<string> }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value: node } = top.rest.next();
    if (done) {
      if (top.node !== undefined) finished.push(top.node);
      stack.pop();
    } else if (!seen.has(node)) {
      seen.add(node);
      stack.push({ node, rest: (graph.get(node) ?? []).values() });
    }
  }
  return finished;
}

/** Breadth first: each node reached, with the one that it was reached from. The start is among them only on a cycle. */
function spread(graph: Graph, start: string, mayEnter: (node: string) => boolean): Map<string, string> {
  const reachedFrom = new Map<string, string>();
  const queue = [start];
  for (const from of queue) {
    for (const node of graph.get(from) ?? []) {
      if (reachedFrom.has(node) || !mayEnter(node)) continue;
      reachedFrom.set(node, from);
      if (node !== start) queue.push(node);
    }
  }
  return reachedFrom;
}

const LONGEST_SHOWN = 30;
const SHOWN_ENDS = 4;

/** A cycle from the node back to itself, or nothing. In one too long to show, `undefined` stands for the middle. */
export function cycleThrough({ next, previous }: Cycles, node: string): (string | undefined)[] {
  const walk = (steps: ReadonlyMap<string, string>) => {
    const path = new Set<string>();
    for (
      let step = steps.get(node);
      step !== undefined && !path.has(step) && path.size < LONGEST_SHOWN;
      step = steps.get(step)
    ) {
      path.add(step);
      if (step === node) break;
    }
    return [...path];
  };
  const ahead = walk(next);
  if (ahead.length === 0) return [];
  const behind = [node, ...walk(previous)];
  const meeting = ahead.findIndex((step) => behind.includes(step));
  if (meeting < 0) return [node, ...ahead.slice(0, SHOWN_ENDS), undefined, ...behind.slice(0, SHOWN_ENDS).reverse()];
  return [node, ...ahead.slice(0, meeting), ...behind.slice(0, behind.indexOf(ahead[meeting] ?? node) + 1).reverse()];
}
