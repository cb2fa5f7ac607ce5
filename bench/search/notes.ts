const VOCABULARY = 50_000;
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));
const COMMONEST = "the of and to in a is that for it as with was on be by at this not are".split(" ");

function randomFrom(seed: number): () => number {
  let state = Math.imul(seed + 1, 2654435761) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

function spell(rank: number): string {
  return rank === 0 ? "" : spell(Math.floor(rank / SYLLABLES.length)) + SYLLABLES[rank % SYLLABLES.length];
}

/** Made-up words that follow Zipf's law, as real ones do: a few are in most paragraphs, and most are rare. */
function wordsFrom(random: () => number, count: number): string {
  const ranks = Array.from({ length: count }, () => Math.floor(VOCABULARY ** random()));
  return ranks.map((rank) => COMMONEST[rank - 1] ?? spell(rank + SYLLABLES.length)).join(" ");
}

/** A title and three sections of one paragraph, about 1.2 kB in all. */
function noteOf(index: number): string {
  const random = randomFrom(index);
  const sections = Array.from({ length: 3 }, () => `## ${wordsFrom(random, 2)}\n\n${wordsFrom(random, 70)}.\n`);
  return [`# ${wordsFrom(random, 4)}\n`, ...sections].join("\n");
}

export function* notes(count: number): Generator<[path: string, text: string]> {
  for (let index = 0; index < count; index++) yield [`notes/${Math.floor(index / 100)}/${index}.md`, noteOf(index)];
}

/** Words in a row from a note's last paragraph, so that the query has at least one answer. */
export function queryFrom(index: number, length: number): string {
  return (noteOf(index).trim().split("\n").at(-1) ?? "").split(" ").slice(0, length).join(" ");
}
