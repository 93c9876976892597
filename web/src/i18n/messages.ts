/** A message's English, cut at its holes, and what it becomes. */
interface Wording {
  literals: string[];
  holes: string[];
  translation: string;
}

interface Reading {
  text: string;
  /** How many of the English letters the wordings account for. */
  known: number;
}

const shapes: Record<string, RegExp> = { "%d": /^\d+$/, "%q": /^"(?:[^"\\]|\\.)*"$/, "%w": /^\S+$/ };
const letters = (text: string) => text.replace(/[^a-z]/gi, "").length;

// A longer message is mostly the user's own text, which has very many ways to be cut.
const longest = 2000;

/** Reads a catalog in the form that messages.zh.txt describes. */
export function wordingsOf(catalog: string): Wording[] {
  return [...catalog.matchAll(/^([^#\t\n].*)\n\t(.*)$/gm)].flatMap(([, english = "", translation = ""]) => {
    const next = (english.match(/%[sdqw]/g)?.length ?? 0) + 1;
    if (/^[,;]/.test(english)) {
      const shifted = translation.replace(/([%@])(\d)/g, (_, kind, n) => `${kind}${Number(n) + 1}`);
      return [cutAtHoles(`%s${english}`, `@1${shifted}`)];
    }
    if (/[,;:]$/.test(english)) return [cutAtHoles(`${english} %s`, `${translation}@${next}`)];
    return [cutAtHoles(english, translation)];
  });
}

function cutAtHoles(english: string, translation: string): Wording {
  return { literals: english.split(/%[sdqw]/), holes: english.match(/%[sdqw]/g) ?? [], translation };
}

const isInQuotes = (text: string, at: number) =>
  [...text.matchAll(/"(?:[^"\\]|\\.)*"/g)].some(({ 0: quoted, index }) => index < at && at < index + quoted.length);

/** Each way to cut a text into the holes of a wording, from the given hole on. */
function* cuts(text: string, wording: Wording, hole = 0, from = wording.literals[0]!.length): Generator<string[]> {
  const { literals, holes } = wording;
  if (hole === holes.length) {
    if (from === text.length) yield [];
    return;
  }
  const after = literals[hole + 1]!;
  const first = hole === holes.length - 1 ? Math.max(text.length - after.length, from) : from;
  for (let end = first; end <= text.length && (end = text.indexOf(after, end)) >= 0; end++) {
    const value = text.slice(from, end);
    if (shapes[holes[hole]!]?.test(value) === false || isInQuotes(text, end)) continue;
    for (const rest of cuts(text, wording, hole + 1, end + after.length)) {
      yield [value, ...rest];
    }
  }
}

/**
 * Gives a function that translates a message by its wording, since a stored gap holds only its English.
 * Of the wordings that fit, it takes those that account for most of it. Text that none fits stays as it is.
 */
export function translator(catalog: string): (message: string) => string {
  const wordings = wordingsOf(catalog);
  const readings = new Map<string, Reading>();

  function read(text: string): Reading {
    let best = readings.get(text);
    if (best) return best;
    readings.set(text, (best = { text, known: 0 }));
    for (const each of wordings) {
      if (!text.startsWith(each.literals[0]!) || !each.literals.every((part) => text.includes(part))) continue;
      for (const values of cuts(text, each)) {
        const reading = fill(each, values);
        if (reading.known > best.known) best = reading;
      }
    }
    readings.set(text, best);
    return best;
  }

  function fill({ literals, translation }: Wording, values: string[]): Reading {
    let known = letters(literals.join(""));
    const text = translation.replace(/( ?)([%@])(\d)( ?)/g, (_, before, kind, n, after, at: number) => {
      const value = values[n - 1] ?? "";
      const part = kind === "@" && value ? read(value) : { text: value, known: 0 };
      known += part.known;
      // A space sets a name apart, but has no place between two Chinese words.
      const spaced = (space: string, a = "", b = "") => (isWide(a) && isWide(b) ? "" : space);
      const [left, right] = [translation[at - 1], translation[at + before.length + 2 + after.length]];
      if (part.known === 0) return before + part.text + after;
      return spaced(before, left, part.text[0]) + part.text + spaced(after, part.text.at(-1), right);
    });
    return { text, known };
  }

  return (message) => (message.length > longest ? message : read(message).text);
}

const isWide = (char: string) => char > "\u2e7f";
