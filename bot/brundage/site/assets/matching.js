/* Which papers and terms answer a query, and in what order. Nothing here touches the page. */
"use strict";

const matching = (() => {
  const ARXIV_ID = /\d{4}\.\d{4,5}|[a-z-]+\/\d{7}/;
  const ET_AL = /\bet\.? al\b\.?(,? \(?\d{4}[a-z]?\)?)?/gi;
  const POSSESSIVE = /['’]s\b/gi;
  // Sought as one word, or "cs.RO" would find authors named Ro.
  const CATEGORY = /\b(cs|econ|eess|math|nlin|stat|bio|fin|ph)\.([a-z]{2})\b/gi;
  const BETWEEN_NAMES = /[,&;]|\band\b/i;
  // Shorter beginnings match too much: "ma" starts "many", "make" and "machine".
  const SHORTEST_BEGINNING = 4;
  const SHORTEST_BEGINNING_IF_NOTHING_ELSE = 3;
  const SHORTEST_NOUN = 3;
  // What each word of the query earns, by where it is found.
  const POINTS = { surname: 10, title: 8, givenName: 4, abstract: 3, titleStart: 1, abstractStart: 0.5 };
  const BONUS = { exactTerm: 1, startOfTerm: 8, phrase: 4, firstAuthor: 1 };

  // Unicode does not split these into a letter and an accent.
  const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae" };

  const fold = (text) =>
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[łøđıßæ]/g, (letter) => PLAIN_LETTERS[letter]);
  const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  const spaced = (words) => ` ${words.join(" ")} `;

  // Words between spaces. "fine-tuning" gives "fine", "tuning" and "finetuning".
  const searchable = (text) => {
    const words = wordsOf(text);
    for (const compound of fold(text).match(/[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)+/gu) ?? []) {
      const parts = compound.split("-");
      words.push(...parts.slice(1).map((part, index) => parts[index] + part));
      if (parts.length > 2) words.push(parts.join(""));
    }
    return spaced(words);
  };

  const prepare = ({ title, authors, words }) => ({
    title: searchable(title),
    abstract: searchable(words),
    names: authors.map((name) => wordsOf(name.replace(/,? (jr|sr|ii|iii)\.?$/i, ""))),
  });

  // A pattern for the word in the singular and the plural.
  const eitherNumber = (word) => {
    if (word.length < SHORTEST_NOUN) return word;
    const plurals = [`${word}s`, word.replace(/y$/, "ies"), word.replace(/(s|x|z|ch|sh)$/, "$1es")];
    const singulars = [
      word.replace(/([^s])s$/, "$1"),
      word.replace(/ies$/, "y"),
      word.replace(/(s|x|z|ch|sh)es$/, "$1"),
    ];
    const forms = new Set([word, ...plurals, ...singulars.filter((form) => form.length > 1)]);
    return `(?:${[...forms].join("|")})`;
  };

  // A query is `unfinished` if it found nothing as it stands. It may then end within a name.
  const parse = (query, unfinished) => {
    const shortestBeginning = unfinished ? SHORTEST_BEGINNING_IF_NOTHING_ELSE : SHORTEST_BEGINNING;
    const cited = query.replace(ET_AL, " ");
    const plain = cited.replace(POSSESSIVE, "").replace(CATEGORY, "$1$2");
    const words = wordsOf(plain).filter((word) => word !== "and");
    const patterns = words.map((word, index) => {
      // "fine tuning" also finds "finetuning".
      const joined = [];
      if (index > 0) joined.push(words[index - 1] + word);
      if (index + 1 < words.length) joined.push(word + words[index + 1]);
      return {
        word,
        whole: new RegExp(` (?:${[word, ...joined].map(eitherNumber).join("|")}) `),
        start: word.length >= shortestBeginning ? ` ${word}` : null,
      };
    });
    const phrase = words.map(eitherNumber).join(" ?");
    return {
      words,
      patterns,
      phrase: new RegExp(` ${phrase} `),
      startOfTerm: new RegExp(`^ ${phrase} `),
      startOfName: unfinished && words.at(-1)?.length >= shortestBeginning ? words.at(-1) : null,
      severalNames: BETWEEN_NAMES.test(cited),
      citation: cited !== query,
    };
  };

  // The words of the query that this name accounts for. A given name counts only beside the
  // surname, or alone, so that "Yi Ma" is not found in "Yi Zhang and Lei Ma".
  const wordsInName = (name, words) => {
    const surname = name.at(-1);
    if (!words.includes(surname)) return words.every((word) => name.includes(word)) ? words : [];
    const given = name.slice(0, -1);
    const isInitial = (word) => word.length === 1 && given.some((part) => part.startsWith(word));
    return words.filter((word) => name.includes(word) || isInitial(word) || word === given.join(""));
  };

  const matchAuthors = (names, query) => {
    const found = [];
    const asTyped = (part) => (part.startsWith(query.startOfName) ? query.startOfName : part);
    names.forEach((whole, position) => {
      const name = query.startOfName ? whole.map(asTyped) : whole;
      const words = wordsInName(name, query.words);
      if (words.length) found.push({ position, words, hasSurname: words.includes(name.at(-1)) });
    });
    if (query.severalNames || found.length < 2) return found;
    const best = found.reduce((a, b) => (b.words.length > a.words.length ? b : a));
    return found.filter(({ words }) => String(words) === String(best.words));
  };

  const pointsFor = ({ word, whole, start }, text, authors) => {
    const named = authors.filter(({ words }) => words.includes(word));
    if (named.some((author) => author.hasSurname)) return POINTS.surname;
    if (whole.test(text.title)) return POINTS.title;
    if (named.length) return POINTS.givenName;
    if (whole.test(text.abstract)) return POINTS.abstract;
    if (start && text.title.includes(start)) return POINTS.titleStart;
    return start && text.abstract.includes(start) ? POINTS.abstractStart : 0;
  };

  // Null unless every word is found. `authors` has the positions of those that matched.
  const match = (item, query) => {
    const authors = matchAuthors(item.text.names, query);
    if (query.citation && !authors.length) return null;
    let points = 0;
    for (const pattern of query.patterns) {
      const earned = pointsFor(pattern, item.text, authors);
      if (!earned) return null;
      points += earned;
    }
    if (query.words.length > 1 && query.phrase.test(item.text.title)) points += BONUS.phrase;
    if (item.isTerm && query.startOfTerm.test(item.text.title)) points += BONUS.startOfTerm;
    if (item.isTerm && wordsOf(item.title).join("") === query.words.join("")) points += BONUS.exactTerm;
    if (query.citation && authors[0].position === 0) points += BONUS.firstAuthor;
    return { item, points, authors: authors.map((author) => author.position) };
  };

  const ranked = (items, query) => {
    if (!query.words.length) return [];
    return items
      .map((item) => match(item, query))
      .filter(Boolean)
      .sort(
        (a, b) =>
          b.points - a.points ||
          b.item.picked - a.item.picked ||
          b.item.day.localeCompare(a.item.day),
      );
  };

  const find = (items, typed) => {
    const id = typed.match(ARXIV_ID)?.[0];
    if (id) return items.filter((item) => item.id?.startsWith(id)).map((item) => ({ item, authors: [] }));
    const found = ranked(items, parse(typed, false));
    return found.length ? found : ranked(items, parse(typed, true));
  };

  return { prepare, find };
})();
