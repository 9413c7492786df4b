// What was typed into a page, for as long as its tab is open.
window.heelerMemory = (() => {
  "use strict";
  const keyOf = (name) => `heeler 1 ${location.pathname} ${name}`;

  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      // A browser may refuse storage to a page on file://.
      return null;
    }
  }

  return {
    keep: (name, state) => withStorage((storage) => storage.setItem(keyOf(name), JSON.stringify(state))),
    recall: (name) => withStorage((storage) => JSON.parse(storage.getItem(keyOf(name)))),
  };
})();
