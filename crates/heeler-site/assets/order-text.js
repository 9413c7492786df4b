// Writes an order as a shell command and as a module call. What was typed stays text in both.
//
// An order has `block` (see `order/mod.rs`), `place`, `tenant`, `name`, `isIsolated`, `pool`, and
// `entries`: for each `input`, what is `written` for it, or else its `supply`.
window.heelerOrderText = (() => {
  "use strict";
  const { Code } = window.heelerOrderFields;
  const { identifier } = window.heelerOrderNames;

  const shellWord = (text) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

  function hclString(text) {
    const control = (character) => ({ "\n": "\\n", "\t": "\\t" })[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const escaped = text.replace(/["\\]/g, "\\$&").replace(/[\0-\x1f]/g, control);
    // `$$${` would not read back, so the signs before an opening one are written as escapes.
    const inert = escaped.replace(/([$%]*)([$%])\{/g, (_, before, sign) => `${[...before].map(control).join("")}${sign}${sign}{`);
    return `"${inert}"`;
  }

  // A number keeps the digits that were typed, which `JSON.stringify` would round.
  function json(written) {
    if (written instanceof Code) return written.text;
    if (Array.isArray(written)) return `[${written.map(json).join(", ")}]`;
    if (!(written instanceof Map)) return JSON.stringify(written);
    return `{${[...written].map(([key, own]) => `${json(key)}: ${json(own)}`).join(", ")}}`;
  }

  function hcl(written) {
    if (written instanceof Code) return written.text.trim();
    if (Array.isArray(written)) return `[${written.map(hcl).join(", ")}]`;
    if (!(written instanceof Map)) return typeof written === "string" ? hclString(written) : String(written);
    const name = (key) => (/^[A-Za-z_][\w-]*$/.test(key) && key !== "for" ? key : hclString(key));
    return written.size ? `{ ${[...written].map(([key, own]) => `${name(key)} = ${hcl(own)}`).join(", ")} }` : "{}";
  }

  // Each of `flags` is a list of words, and gets a line of its own.
  function invocation(operands, flags) {
    const looksLikeFlag = operands.some((operand) => operand.startsWith("-"));
    const start = ["heeler", "tenant", "add"];
    const rows = looksLikeFlag ? [start, ...flags, ["--", ...operands]] : [[...start, ...operands], ...flags];
    return rows.filter((row) => row.length).map((row) => row.map(shellWord).join(" ")).join(" \\\n  ");
  }

  function flagOf({ input, isGiven, isAutomatic, written, supply }) {
    if (isAutomatic) return ["--set", `${input.name}=auto`];
    if (isGiven) return ["--set", `${input.name}=${typeof written === "string" ? written : json(written)}`];
    return supply?.has_rivals ? ["--wire", `${input.name}=${supply.name}.${supply.output}`] : [];
  }

  // With `--create` it makes the tenant only if the block is added, and can be run again.
  function command({ block, place, tenant, name, isIsolated, pool, entries }) {
    const [foundation, platform] = place.split("/");
    const flags = [
      ["--create", "--foundation", foundation, "--platform", platform],
      name === block.name ? [] : ["--name", name],
      isIsolated ? ["--isolated"] : [],
      pool ? ["--pool", pool] : [],
    ];
    return invocation([tenant, block.id], [...flags, ...entries.map(flagOf)]);
  }

  // Null for an input that is left to its default. The variables are named as `tenant add` names them.
  function argumentOf({ input, isGiven, isAutomatic, written, supply }, { block, name }) {
    if (isAutomatic) return "null # `heeler net next` gives a free range";
    if (isGiven) return hcl(written);
    if (supply.from === "default") return null;
    if (supply.is_inline) return `module.${supply.name}.${supply.output}`;
    return `var.${identifier(supply.from === "backplane" ? block.name : name)}_${input.name}`;
  }

  function aligned(pairs, indent) {
    const width = Math.max(...pairs.map(([key]) => key.length));
    return pairs.map(([key, code]) => `${indent}${key.padEnd(width)} = ${code}`).join("\n");
  }

  function providersArgument(pairs) {
    if (pairs.length === 1) return `  providers = { ${aligned(pairs, "")} }`;
    return pairs.length && `  providers = {\n${aligned(pairs, "    ")}\n  }`;
  }

  function moduleCall(order) {
    const { block, tenant, name, entries } = order;
    const depth = `foundations/F/platforms/P/tenants/${tenant}`.split("/").length;
    const own = entries.filter(({ input }) => !input.is_for_provider);
    const inputs = own.map((entry) => [entry.input.name, argumentOf(entry, order)]).filter(([, code]) => code);
    const paragraphs = [
      `  source = ${hclString("../".repeat(depth) + block.folder)}`,
      providersArgument(block.providers),
      aligned(inputs, "  "),
    ];
    return `module "${identifier(name)}" {\n${paragraphs.filter(Boolean).join("\n\n")}\n}`;
  }

  return { command, moduleCall };
})();
