/* The search page. Text from papers is only ever set as text. */
"use strict";

{
  const PAGE_SIZE = 50;
  const AUTHORS_SHOWN = 6;
  const MILLISECONDS_BETWEEN_UPDATES = 250;
  const form = document.querySelector("form[role=search]");
  const [input, count, results, more] = ["q", "count", "results", "more"].map((id) =>
    document.getElementById(id),
  );
  const indexes = form.dataset.indexes.split(" ").filter(Boolean);
  const papers = new Map();
  const terms = [];
  const before = history.state ?? {};
  let shown = before.shown ?? PAGE_SIZE;
  let loading = indexes.length;
  let failed = 0;
  let nextUpdate = null;

  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

  const element = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };

  const mark = (text) => element("span", { className: `mark ${text.toLowerCase()}` }, text);

  // The first authors and those that matched. The rest are a click away.
  const byline = (authors, matched) => {
    const names = (positions) =>
      positions.flatMap((position, index) => [
        index ? ", " : "",
        matched.includes(position) ? element("mark", {}, authors[position]) : authors[position],
      ]);
    const all = [...authors.keys()];
    const isShown = (position) => position < AUTHORS_SHOWN || matched.includes(position);
    const others = all.filter((position) => !isShown(position));
    if (others.length <= 2) return element("p", { className: "byline", dir: "auto" }, ...names(all));
    const cut = [...names(all.filter(isShown)), ` and ${counted(others.length, "other")}`];
    const rest = element("p", {}, others.map((position) => authors[position]).join(", "));
    return element("details", { className: "byline", dir: "auto" }, element("summary", {}, ...cut), rest);
  };

  const row = (when, href, title, marks, below) => {
    const link = element("a", { href, dir: "auto" }, title);
    const heading = element("h2", {}, link, ...marks.flatMap((text) => [" ", mark(text)]));
    const label = element("p", { className: "when" }, when);
    return element("li", { className: "row" }, label, element("div", {}, heading, below));
  };

  const result = ({ item, authors }) => {
    if (item.isTerm) {
      const meaning = element("p", { className: "byline", dir: "auto" }, item.meaning || item.expansion);
      return row(`${item.feed}, from ${item.date}`, item.page, item.title, ["Term"], meaning);
    }
    const when = form.dataset.feeds > 1 ? `${item.date} · ${[...item.feeds].join(", ")}` : item.date;
    const marks = item.picked ? item.marks : [...item.marks, "Near miss"];
    return row(when, `${item.page}#${item.id}`, item.title, marks, byline(item.authors, authors));
  };

  const tally = (items) => {
    const termCount = items.filter((item) => item.isTerm).length;
    const paperCount = items.length - termCount;
    const parts = [paperCount && counted(paperCount, "paper"), termCount && counted(termCount, "term")];
    return parts.filter(Boolean).join(" and ") || "Nothing";
  };

  const status = (query, items, found) => {
    if (loading) return "Loading past editions…";
    const gap = failed ? " Some months did not load: try reloading the page." : "";
    if (!query) return `${tally(items)} to search.${gap}`;
    const scope = found.length ? "" : " Only this site’s picks, near misses and terms are searched.";
    return `${tally(found.map(({ item }) => item))} found.${scope}${gap}`;
  };

  const show = () => {
    const query = input.value.trim();
    const items = [...terms, ...papers.values()];
    const found = matching.find(items, query);
    results.replaceChildren(...found.slice(0, shown).map(result));
    more.hidden = found.length <= shown;
    count.textContent = status(query, items, found);
  };

  // Each index is a script that calls one of these two.
  window.addEditions = (editions) => {
    for (const { papers: listed, feed, ...edition } of editions) {
      for (const paper of listed) {
        const known = papers.get(paper.id);
        // A paper is listed once, and leads to a feed that picked it if any did.
        if (!known || (paper.picked && !known.picked)) {
          const year = edition.day.slice(0, 4);
          const text = known?.text ?? matching.prepare({ ...paper, words: `${paper.words} ${year}` });
          papers.set(paper.id, { ...edition, ...paper, words: null, text, feeds: new Set([feed]) });
        } else if (paper.picked === known.picked) {
          known.feeds.add(feed);
        }
      }
    }
  };

  window.addTerms = (found) => {
    for (const term of found) {
      const text = matching.prepare({ title: `${term.title} ${term.expansion}`, authors: [], words: "" });
      terms.push({ ...term, text, isTerm: true, picked: true });
    }
  };

  const arrived = (event) => {
    loading -= 1;
    if (event.type === "error") failed += 1;
    if (loading) {
      nextUpdate ??= setTimeout(() => {
        nextUpdate = null;
        show();
      }, MILLISECONDS_BETWEEN_UPDATES);
      return;
    }
    clearTimeout(nextUpdate);
    show();
    // The browser's own attempt came while the list was still empty.
    if (before.scrollY) scrollTo(0, before.scrollY);
  };

  // Back, and a shared link, find the same results. Back also finds the same row.
  const remember = () =>
    history.replaceState({ shown, scrollY }, "", `?${new URLSearchParams({ q: input.value })}`);

  input.addEventListener("input", () => {
    shown = PAGE_SIZE;
    show();
  });
  input.addEventListener("change", remember);
  document.addEventListener("click", (event) => event.target.closest("a") && remember());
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
