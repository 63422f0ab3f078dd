/** The positions of the scores above zero: highest first, and of equal ones the later. Sorts only as far as it is read. */
export function* bestFirst(scores: Float32Array): Generator<number> {
  const heap = heapOf(scores);
  for (let size = heap.length; size > 0; ) {
    yield heap[0] as number;
    heap[0] = heap[--size] as number;
    sink(heap, size, 0, scores);
  }
}

function heapOf(scores: Float32Array): number[] {
  const heap = [];
  for (let at = scores.length - 1; at >= 0; at--) if ((scores[at] as number) > 0) heap.push(at);
  for (let node = (heap.length >> 1) - 1; node >= 0; node--) sink(heap, heap.length, node, scores);
  return heap;
}

function sink(heap: number[], size: number, from: number, scores: Float32Array): void {
  const item = heap[from] as number;
  let node = from;
  for (let child = node * 2 + 1; child < size; child = node * 2 + 1) {
    if (child + 1 < size && beats(heap[child + 1] as number, heap[child] as number, scores)) child++;
    if (!beats(heap[child] as number, item, scores)) break;
    heap[node] = heap[child] as number;
    node = child;
  }
  heap[node] = item;
}

function beats(a: number, b: number, scores: Float32Array): boolean {
  return ((scores[a] as number) - (scores[b] as number) || a - b) > 0;
}
