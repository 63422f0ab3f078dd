/** The position of the highest value in a range, and of equal ones the last. */
function highestIn(values: Float32Array, start: number, end: number): number {
  let best = start;
  let highest = 0;
  for (let at = start; at < end; at++) {
    const value = values[at] as number;
    if (value >= highest) {
      highest = value;
      best = at;
    }
  }
  return best;
}

/**
 * The positions of the scores above zero: highest first, and of equal ones the later. It uses the scores up. Most
 * callers want a few of many, so it keeps the leader of each block and sorts nothing.
 */
export function* bestFirst(scores: Float32Array): Generator<number> {
  const width = Math.ceil(Math.sqrt(scores.length)) || 1;
  const leaders = new Uint32Array(Math.ceil(scores.length / width));
  const leads = new Float32Array(leaders.length);
  const elect = (block: number): void => {
    const leader = highestIn(scores, block * width, Math.min(scores.length, (block + 1) * width));
    leaders[block] = leader;
    leads[block] = scores[leader] as number;
  };
  for (let block = 0; block < leaders.length; block++) elect(block);
  for (let block = highestIn(leads, 0, leads.length); leads[block]; block = highestIn(leads, 0, leads.length)) {
    const leader = leaders[block] as number;
    yield leader;
    scores[leader] = 0;
    elect(block);
  }
}
