// Filters, the highlights in pictures, and links into folded lists.
(() => {
  "use strict";

  // An address, or a range with a prefix, as its width in bits and its first and last number.
  function spanOf(word) {
    const [, address, prefix] = /^([\da-f.:]+)(?:\/(\d+))?$/.exec(word) ?? [];
    let [width, parts] = [32n, /^\d+(\.\d+){3}$/.test(address) ? address.split(".").map(BigInt) : null];
    if (!parts && address && URL.canParse(`http://[${address}]`)) {
      const [head, tail = []] = new URL(`http://[${address}]`).hostname.slice(1, -1).split("::").map((half) => half.split(":").filter(Boolean));
      [width, parts] = [128n, [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail].map((own) => BigInt(`0x${own}`))];
    }
    const bits = parts && width / BigInt(parts.length);
    if (!parts || parts.some((part) => part >> bits) || BigInt(prefix ?? 0) > width) return null;
    const hosts = (1n << (width - BigInt(prefix ?? width))) - 1n;
    const number = parts.reduce((sum, part) => (sum << bits) + part);
    return [width, number & ~hosts, number | hosts];
  }

  function meets(item, [width, first, last]) {
    const own = item.dataset.span.split(" ").map(BigInt);
    return own[0] === width && own[1] <= last && first <= own[2];
  }

  // A version counts only for the block that is named before it, or else after it.
  function hasVersions(item, words, blockWords) {
    const uses = [...item.querySelectorAll("[data-version]")].map(({ dataset }) => [dataset.name.toLowerCase(), dataset.version.toLowerCase()]);
    return words.every((word, at) => {
      const named = words.slice(0, at).findLast((own) => blockWords.has(own)) ?? words.slice(at).find((own) => blockWords.has(own));
      if (blockWords.has(word) || !named || !uses.some(([, version]) => version.includes(word))) return true;
      return uses.some(([name, version]) => name.includes(named) && version.includes(word));
    });
  }

  function watchFilter(filter) {
    const scope = document.getElementById(filter.dataset.scope);
    const [box, facet, status] = ["input", "select", "[role=status]"].map((own) => filter.querySelector(own));
    const items = [...scope.querySelectorAll("[data-item]")];
    const blocks = [...new Set([...scope.querySelectorAll("[data-version]")].map((own) => own.dataset.name.toLowerCase()))];
    const apply = () => {
      const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
      const spans = words.map(spanOf);
      const blockWords = new Set(words.filter((word) => !/^v?\d/.test(word) && blocks.some((name) => name.includes(word))));
      for (const item of items) {
        const text = item.textContent.toLowerCase();
        const hasFacet = !facet?.value || item.dataset.facet === facet.value;
        const hasWord = (word, at) => (spans[at] && item.dataset.span ? meets(item, spans[at]) : text.includes(window.heelerStem(word)));
        item.hidden = !hasFacet || !words.every(hasWord) || (blockWords.size > 0 && !hasVersions(item, words, blockWords));
      }
      for (const group of scope.querySelectorAll("[data-group]")) {
        group.hidden = !group.querySelector("[data-item]:not([hidden])");
        if (words.length) group.open = true;
      }
      const shown = items.filter((item) => !item.hidden).length;
      status.textContent = shown < items.length ? `${shown} of ${items.length}` : "";
    };
    filter.addEventListener("input", () => {
      window.heelerMemory.keep(scope.id, [box.value, facet?.value]);
      apply();
    });
    const [words, chosen] = window.heelerMemory.recall(scope.id) ?? [];
    box.value = words ?? "";
    if (facet) facet.selectedIndex = Math.max(0, [...facet.options].findIndex((own) => own.value === chosen));
    apply();
  }

  function watchPicture(picture) {
    const light = (id) => {
      for (const edge of picture.querySelectorAll(".edge")) {
        edge.classList.toggle("lit", edge.dataset.from === id || edge.dataset.to === id);
      }
    };
    for (const name of ["pointerover", "focusin"]) {
      picture.addEventListener(name, (event) => light(event.target.closest("[data-node]")?.dataset.node));
    }
    for (const name of ["pointerleave", "focusout"]) picture.addEventListener(name, () => light());
  }

  function unfoldTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (target instanceof HTMLDetailsElement) target.open = true;
  }

  document.querySelectorAll(".filter").forEach(watchFilter);
  document.querySelectorAll(".picture").forEach(watchPicture);
  addEventListener("hashchange", unfoldTarget);
  unfoldTarget();
})();
