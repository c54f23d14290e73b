/** Splits a line at spaces, except within quotes. A backslash is kept, as Windows paths need. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The line that `splitWords` reads back. */
export function joinWords(words: string[]): string {
  const quoted = (word: string) =>
    word.includes('"') && !word.includes("'") ? `'${word}'` : `"${word.replaceAll('"', `"'"'"`)}"`;
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(" ");
}
