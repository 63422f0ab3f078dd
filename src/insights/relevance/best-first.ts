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
 * The positions of the scores above zero: highest first, and of equal ones the later. It zeroes each score that it
 * yields. Most callers want a few of many, so in place of sorting it tracks the highest score in each block.
 */
export function* bestFirst(scores: Float32Array): Generator<number> {
  const width = Math.ceil(Math.sqrt(scores.length)) || 1;
  const topPositions = new Uint32Array(Math.ceil(scores.length / width));
  const topScores = new Float32Array(topPositions.length);
  const findTop = (block: number): void => {
    const top = highestIn(scores, block * width, Math.min(scores.length, (block + 1) * width));
    topPositions[block] = top;
    topScores[block] = scores[top] as number;
  };
  for (let block = 0; block < topPositions.length; block++) findTop(block);
  for (
    let block = highestIn(topScores, 0, topScores.length);
    topScores[block];
    block = highestIn(topScores, 0, topScores.length)
  ) {
    const top = topPositions[block] as number;
    yield top;
    scores[top] = 0;
    findTop(block);
  }
}
