// The search box, over the index in search-data.js.
(() => {
  "use strict";
  const MOST_RESULTS = 12;
  const KINDS = ["block", "tenant", "control", "module", "unit"];
  const [box, popup, list, status] = ["", "-popup", "-results", "-status"].map((part) =>
    document.getElementById(`search${part}`),
  );
  let chosen = 0;

  // A plural finds the singular too. The filters share this.
  window.heelerStem = (word) => (/^[a-z]{3,}[^s]s$/.test(word) ? word.slice(0, -1) : word);

  // Lower is better: first by how well the title and the id fit, then by the kind of page.
  function rank(page, words) {
    const title = page.title.toLowerCase();
    const names = `${title} ${page.detail.toLowerCase().split(" · ")[0]}`;
    const fits = [window.heelerStem(title) === words.join(" "), words.every((word) => names.includes(word)), true];
    const fit = fits.indexOf(true);
    // An overview comes first under its own name, and otherwise last.
    const kind = KINDS.includes(page.kind) || fit === 0 ? KINDS.indexOf(page.kind) : KINDS.length;
    return 2 * (fit * (KINDS.length + 2) + kind) + Number(!words.every((word) => title.includes(word)));
  }

  function find(typed) {
    const words = typed.map(window.heelerStem);
    const matches = (page) => {
      const text = `${page.title} ${page.detail} ${page.keywords}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const ranked = window.heelerPages.filter(matches).map((page) => [rank(page, words), page]);
    return ranked.sort(([a], [b]) => a - b).map(([, page]) => page);
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function resultOf(page, position) {
    const link = element("a", { id: `result-${position}`, href: page.href, tabIndex: -1 });
    link.setAttribute("role", "option");
    link.append(
      element("strong", { textContent: page.title }),
      element("span", { className: "badge", textContent: KINDS.includes(page.kind) ? page.kind : "page" }),
      element("small", { textContent: page.detail }),
    );
    return link;
  }

  function choose(position) {
    const results = [...list.children];
    chosen = (position + results.length) % results.length;
    results.forEach((result, own) => result.setAttribute("aria-selected", own === chosen));
    box.setAttribute("aria-activedescendant", results[chosen]?.id ?? "");
    results[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function setOpen(isOpen) {
    popup.hidden = !isOpen;
    box.setAttribute("aria-expanded", isOpen);
  }

  function search() {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? find(words) : [];
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map(resultOf));
    const more = found.length - MOST_RESULTS;
    status.textContent = !found.length ? "No page has these words." : more > 0 ? `And ${more} more.` : "";
    setOpen(words.length > 0);
    choose(0);
  }

  const KEYS = {
    ArrowDown: () => choose(chosen + 1),
    ArrowUp: () => choose(chosen - 1),
    Enter: () => list.children[chosen]?.click(),
    Escape: () => setOpen(false),
  };

  box.addEventListener("input", search);
  box.addEventListener("focus", search);
  box.addEventListener("blur", () => setOpen(false));
  // Keeps the focus in the box, which would otherwise close the list before the click lands.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("keydown", (event) => {
    if (popup.hidden || event.isComposing || !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    box.focus();
  });
})();
