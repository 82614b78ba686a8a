/* Search over past picks. Text from papers is only ever set as text. */
"use strict";

{
  const PAGE_SIZE = 50;
  const ARXIV_ID = /\d{4}\.\d{4,5}/;
  const form = document.querySelector("form[role=search]");
  const [input, count, results, more] = ["q", "count", "results", "more"].map((id) =>
    document.getElementById(id),
  );
  const indexes = form.dataset.indexes.split(" ").filter(Boolean);
  const picks = [];
  let [loading, failed, shown] = [indexes.length, 0, PAGE_SIZE];

  // Lower case, with no accents or punctuation, and a space before each word.
  const fold = (text) =>
    ` ${text}`
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ");

  const counted = (number) => `${number.toLocaleString("en")} pick${number === 1 ? "" : "s"}`;

  // Each word asked for must start a word of the paper. Titles and authors lead, then the newest.
  const find = (query) => {
    const id = query.match(ARXIV_ID);
    if (id) return picks.filter((pick) => pick.id.startsWith(id[0]));
    const words = fold(query).match(/ [^ ]+/g);
    if (!words) return [];
    const phrase = words.join("");
    const rank = (pick) =>
      pick.heading.includes(phrase) + words.filter((word) => pick.heading.includes(word)).length;
    return picks
      .filter((pick) => words.every((word) => pick.text.includes(word)))
      .map((pick) => [rank(pick), pick])
      .sort(([a, one], [b, other]) => b - a || other.day.localeCompare(one.day))
      .map(([, pick]) => pick);
  };

  const element = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };

  const result = (pick) => {
    const link = element("a", { href: `${pick.page}#${pick.id}`, dir: "auto" }, pick.title);
    const heading = element("h2", {}, link);
    for (const mark of pick.marks) {
      heading.append(" ", element("span", { className: `mark ${mark.toLowerCase()}` }, mark));
    }
    const when = form.dataset.feeds > 1 ? `${pick.date} · ${pick.feed}` : pick.date;
    return element(
      "li",
      { className: "row" },
      element("p", { className: "when" }, when),
      element("div", {}, heading, element("p", { className: "byline", dir: "auto" }, pick.byline)),
    );
  };

  const summary = (query, found) => {
    if (loading) return "Loading past picks…";
    const gap = failed ? " Some months did not load: try reloading the page." : "";
    if (!query) return `${counted(picks.length)} to search.${gap}`;
    return `${found.length ? counted(found.length) : "No picks"} found.${gap}`;
  };

  const show = () => {
    const query = input.value.trim();
    const found = find(query);
    results.replaceChildren(...found.slice(0, shown).map(result));
    more.hidden = found.length <= shown;
    count.textContent = summary(query, found);
  };

  // Each month's index is a script that calls this.
  window.addPicks = (records) => {
    for (const pick of records) {
      const heading = fold(`${pick.title} ${pick.byline}`);
      picks.push({ ...pick, heading, text: heading + fold(`${pick.id} ${pick.words}`) });
    }
  };

  const arrived = (event) => {
    loading -= 1;
    failed += event.type === "error";
    show();
  };

  // The address keeps the query, so that Back and a shared link find the same results.
  const keepQuery = () => history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);

  input.addEventListener("input", () => {
    shown = PAGE_SIZE;
    show();
  });
  input.addEventListener("change", keepQuery);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    const firstNew = shown;
    shown += PAGE_SIZE;
    show();
    results.children[firstNew].querySelector("a").focus();
  });

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  form.hidden = false;
  show();
  for (const src of indexes) {
    document.head.append(element("script", { src, async: false, onload: arrived, onerror: arrived }));
  }
}
