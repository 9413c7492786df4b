// What speaks against the name of a new tenant or block. The rules come from `names.rs`.
window.heelerOrderNames = (() => {
  "use strict";
  const { longest, punctuation, skipped, skipped_ending, tests } = window.heelerEstate.names;

  function identifier(name) {
    const plain = name.replace(/[^A-Za-z0-9]/gu, "_");
    return /^\d/.test(plain) ? `_${plain}` : plain;
  }

  function flawOfFolder(name) {
    const isPlain = (character = "") => /^[a-z0-9]$/.test(character);
    const fits = [...name].every((own) => isPlain(own) || punctuation.includes(own));
    if (name.length > longest || !fits || !isPlain(name[0]) || !isPlain(name.at(-1))) {
      return `Use up to ${longest} lower-case letters, digits and any of ${[...punctuation].join(" ")} with a letter or digit at each end.`;
    }
    const isSkipped = skipped.includes(name) || name.endsWith(skipped_ending);
    return isSkipped ? `heeler passes over folders named “${name}”. Choose another name.` : undefined;
  }

  function flawOfUnit(folders) {
    const flaw = folders.map(flawOfFolder).find(Boolean);
    return flaw ?? (tests.includes(folders.at(-1)) ? `A unit named “${folders.at(-1)}” is never deployed. Choose another name.` : undefined);
  }

  function flawOfTenant(name, { tenants, entries }) {
    const outer = tenants.find((own) => name.startsWith(`${own.name}/`));
    if (outer) return `It would lie inside the tenant “${outer.name}”. Choose another name.`;
    const isThere = entries.includes(name) || tenants.some((own) => own.name.startsWith(`${name}/`));
    return isThere ? "A folder of this name exists, and is no tenant. Choose another name." : flawOfUnit(name.split("/"));
  }

  function flawOfBlock(name, taken) {
    const flaw = flawOfUnit([name.replace(/[A-Z]/g, (letter) => letter.toLowerCase())]);
    return flaw ?? (taken.some((own) => identifier(own) === identifier(name)) ? `The tenant has “${name}” already.` : undefined);
  }

  return { identifier, flawOfTenant, flawOfBlock };
})();
