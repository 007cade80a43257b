/** Numbers from 0 up to 1, the same for one seed. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}

const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));

/** A made-up word, the shorter the more common. */
export function wordOf(rank: number): string {
  const rest = Math.floor(rank / SYLLABLES.length);
  return SYLLABLES[rank % SYLLABLES.length] + (rest > 0 ? wordOf(rest - 1) : "");
}

/** A rank below `size` whose chance falls as 1 / (rank + `flatness`), as words' and links' do. */
export const zipf = (random: () => number, size: number, flatness = 2.7): number =>
  Math.floor(flatness * (1 + size / flatness) ** random() - flatness);

const VOCABULARY = 2_000_000;

export const wordsOf = (random: () => number, count: number): string =>
  Array.from({ length: count }, () => wordOf(zipf(random, VOCABULARY))).join(" ");
