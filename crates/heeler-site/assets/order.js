// The order form: reads its fields, says what is wrong or not yet checked, and shows the texts to copy.
(() => {
  "use strict";
  const { editor, element } = window.heelerOrderFields;
  const { judge, view, fromJson } = window.heelerOrderJudge;
  const { flawOfTenant, flawOfBlock } = window.heelerOrderNames;
  const { command, moduleCall } = window.heelerOrderText;
  const { places, pools } = window.heelerEstate;
  const part = (name) => document.getElementById(`order-${name}`);
  const boxOf = (name) => part(name).closest(".field");
  const form = document.querySelector("form[data-block]");
  const block = JSON.parse(form.dataset.block);
  const boxes = new Map([...form.querySelectorAll("[data-input]")].map((own) => [own.dataset.input, own]));
  const editors = new Map();
  const HEADS = ["place", "tenant", "name", "pool"];
  const maySay = (message) => `heeler may still say: “${message}”`;

  // What the form has to say of one field, or of the whole order.
  class Remarks {
    list = [];
    controls = [];

    constructor(name, box) {
      Object.assign(this, { name, box });
    }

    add(tone, text) {
      if (!this.list.some((own) => own.text === text)) this.list.push({ tone, text });
    }

    has(tone) {
      return this.list.some((own) => own.tone === tone);
    }

    // For one control of the field.
    about(control, label) {
      const say = (tone) => (text) => {
        const part = label.slice(this.name.length).replace(/^,? /, "");
        this.add(tone, part ? `${part}: ${text}` : text);
        if (tone === "wrong" && control) this.controls.push(control);
      };
      return { wrong: say("wrong"), unchecked: say("unchecked"), note: say("note") };
    }
  }

  function build(saved) {
    for (const { name, shape, takes_auto } of block.inputs.filter((own) => boxes.has(own.name))) {
      const box = boxes.get(name);
      // The block may have changed since the form was filled in.
      const held = saved?.inputs.find((own) => own.name === name && own.shape === JSON.stringify(shape))?.held;
      const own = editor(shape, name, held);
      const label = box.querySelector("label");
      const described = own.control ?? own.element;
      described.setAttribute("aria-describedby", `${box.id}-remarks ${box.id}-help`);
      if (own.control) label.htmlFor = own.control.id = `${box.id}-control`;
      else Object.assign(own.element, { role: "group", ariaLabel: name });
      box.querySelector(".editor").replaceWith(own.element);
      box.querySelector(".for-code").hidden = shape.control !== "code";
      box.querySelector(".for-auto").hidden = !takes_auto || !pools.length;
      editors.set(name, own);
      if (!own.isBlank()) box.closest("details")?.setAttribute("open", "");
    }
    for (const name of HEADS) {
      const control = part(name);
      control.value = saved?.[name] ?? "";
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    if (!part("isolated").disabled) part("isolated").checked = Boolean(saved?.isolated);
    listTenants();
    update();
  }

  function save() {
    const kept = block.inputs.filter((own) => editors.has(own.name) && !own.looks_secret);
    const inputs = kept.map(({ name, shape }) => ({ name, shape: JSON.stringify(shape), held: editors.get(name).save() }));
    const heads = Object.fromEntries(HEADS.map((name) => [name, part(name).value]));
    window.heelerMemory.keep("order", { ...heads, isolated: part("isolated").checked, inputs });
  }

  function readEntry(input, supply, isAsked) {
    const remarks = new Remarks(input.name, boxes.get(input.name));
    const isGiven = isAsked && !editors.get(input.name).isBlank();
    const preset = supply?.from === "default" ? fromJson(input.shape?.default) : undefined;
    const { written, value } = isGiven ? editors.get(input.name).read(remarks) : { value: preset };
    const typed = Array.isArray(written) && written.length === 1 ? written[0] : (written?.text ?? written);
    const isAutomatic = input.takes_auto && typeof typed === "string" && typed.trim().toLowerCase() === "auto";
    if (isAutomatic && pools.length) remarks.add("unchecked", "heeler takes the range, and checks it, when you run the command.");
    if (isAutomatic && !pools.length) remarks.add("wrong", "There is no pool to take a range from.");
    if (isGiven && !supply) remarks.add("unchecked", "The tenant's providers may lack this setting, or have another value for it.");
    const isNeeded = supply?.from === "nothing";
    const isSound = !remarks.has("wrong") && (isGiven || !isNeeded);
    return { input, supply, isAsked, isGiven, isNeeded, isSound, isAutomatic, written, remarks, value: isSound && !isAutomatic ? value : undefined };
  }

  function read() {
    const [place, tenant] = [part("place").value, part("tenant").value.trim()];
    const known = places[place].tenants.find((own) => own.name === tenant);
    const [ofOrder, ofTenant, ofName] = [new Remarks(), new Remarks("the tenant", boxOf("tenant")), new Remarks("the name", boxOf("name"))];
    const taken = known?.taken_names ?? [];
    const needsName = Boolean(flawOfBlock(block.name, taken));
    const name = needsName ? part("name").value.trim() : block.name;
    const flaws = [tenant && !known && flawOfTenant(tenant, places[place]), name && flawOfBlock(name, taken)];
    [ofTenant, ofName].forEach((own, at) => flaws[at] && own.add("wrong", flaws[at]));

    const isIsolated = part("isolated").checked;
    const outlooks = block.by_standing[known?.standing ?? places[place].new_standing].map((at) => block.outlooks[at]);
    const supplyIn = (outlook, { name }) => (Object.hasOwn(outlook.supplies ?? {}, name) ? outlook.supplies[name] : undefined);
    const isOpenIn = (outlook, input) => {
      const supply = supplyIn(outlook, input);
      return editors.has(input.name) && (supply ? supply.from !== "backplane" : !input.is_from_backplane);
    };
    const plain = outlooks[Number(isIsolated)];
    const namesAccount = block.inputs.some((own) => own.names_account && isOpenIn(plain, own) && !editors.get(own.name).isBlank());
    const outlook = namesAccount && !plain.has_own_account ? outlooks[Number(isIsolated) + 2] : plain;
    if (namesAccount && plain.has_own_account) ofOrder.add("unchecked", "An order for an account other than the tenant's own may need more inputs.");
    if (outlook.refusal) ofOrder.add("wrong", `heeler would refuse the order: ${outlook.refusal}.`);

    const entries = block.inputs.map((input) => {
      const supply = outlook.refusal ? { from: "unknown" } : supplyIn(outlook, input);
      return readEntry(input, supply, isOpenIn(plain, input) || isOpenIn(outlook, input));
    });
    entries.filter((own) => own.isNeeded && !own.isAsked).forEach((own) => ofOrder.add("wrong", `heeler would refuse the order: ${own.supply.refusal}.`));
    const pool = pools.length > 1 && entries.some((own) => own.isAutomatic) ? part("pool").value : "";
    return { block, place, tenant, name, needsName, isIsolated, pool, outlook, entries, ofOrder, ofTenant, ofName };
  }

  function applyChecks({ outlook, entries, ofOrder }) {
    const byName = new Map(entries.map((own) => [own.input.name, own]));
    const values = new Map(entries.map((own) => [own.input.name, own.value]));
    const named = (names) => names.map((name) => byName.get(name)).filter(Boolean);
    const isPreset = (own) => !own.isGiven && own.supply?.from === "default";
    const wording = (piece) => {
      if (typeof piece === "string") return piece;
      const value = piece.subject ? view(piece.subject, values) : undefined;
      if (["string", "number", "boolean"].includes(typeof value)) return value;
      return (named(piece.inputs).every(isPreset) ? piece.by_default : null) ?? "…";
    };
    for (const check of block.checks) {
      const [owner, involved] = [byName.get(check.input), named(check.inputs)];
      const isForOtherProviders = check.is_inside !== null && (check.is_inside !== outlook.is_inside || (owner && !owner.supply));
      if (isForOtherProviders || involved.some((own) => !own.isSound || own.isAutomatic)) continue;
      const verdict = check.fails_by_default && involved.every(isPreset) ? false : judge(check.constraint, values);
      const mayFail = check.reads_more || check.fails_by_default || involved.some((own) => own.isGiven);
      if (verdict || (verdict === undefined && !mayFail)) continue;
      const message = check.message.map(wording).join("").trim().replace(/…\.$/, "…") || "The block has a condition on this.";
      const remarks = owner?.isAsked ? owner.remarks : ofOrder;
      if (verdict === false) remarks.add("wrong", message);
      else remarks.add("unchecked", maySay(message));
    }
  }

  // Where an input that is left empty comes from, or could.
  function sourceOf({ input, supply }) {
    if (supply?.from === "block") return `Left empty, it comes from the tenant's block “${supply.name}”.`;
    return input.offered_by.length ? `A tenant that has ${input.offered_by.join(" or ")} fills this in.` : "";
  }

  // A screen reader announces each change, so the same words are not written twice.
  function showRemarks(list, remarks) {
    const line = ({ tone, text }) => element("li", { className: tone, textContent: tone === "unchecked" ? `Not yet checked. ${text}` : text });
    const lines = remarks.list.filter((own) => own.tone !== "unchecked" || !remarks.has("wrong")).map(line);
    if (list.textContent !== lines.map((own) => own.textContent).join("")) list.replaceChildren(...lines);
  }

  function showField(remarks, control) {
    const { box } = remarks;
    showRemarks(box.querySelector(".remarks ul"), remarks);
    box.querySelectorAll("[aria-invalid]").forEach((own) => own.removeAttribute("aria-invalid"));
    const blamed = remarks.has("wrong") ? [control ?? [], remarks.controls].flat() : [];
    blamed.forEach((own) => own.setAttribute("aria-invalid", "true"));
    if (remarks.has("wrong")) box.closest("details")?.setAttribute("open", "");
  }

  // Leads to the control that needs attention, which may be far up the page or folded away.
  function linkTo({ name, box }, text = name) {
    const link = element("a", { href: "#order", textContent: text });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      box.closest("details")?.setAttribute("open", "");
      box.scrollIntoView();
      (box.querySelector("[aria-invalid]") ?? box.querySelector("textarea, input, select, button")).focus();
    });
    return link;
  }

  function showVerdict(order) {
    const { tenant, name, entries, ofOrder, ofTenant, ofName } = order;
    const fields = [ofTenant, ofName, ...entries.map((own) => own.remarks)];
    const linksWith = (tone) => fields.filter((own) => own.has(tone)).map((own) => linkTo(own));
    const inputs = entries.filter((own) => own.isNeeded && own.isAsked && !own.isGiven).map((own) => linkTo(own.remarks));
    const missing = [tenant ? [] : linkTo(ofTenant, "a tenant"), name ? [] : linkTo(ofName, "a name that is new to the tenant"), inputs].flat();
    const sentence = (start, links) => (links.length ? [`${start}: `, ...links.flatMap((own) => [", ", own]).slice(1), ". "] : []);
    const obstacles = [...sentence("Still needed", missing), ...sentence("Still to correct", linksWith("wrong"))];
    const isWrong = obstacles.length > 0 || ofOrder.has("wrong");
    const isUnchecked = [ofOrder, ...fields].some((own) => own.has("unchecked"));
    const [verdict, words] = isWrong
      ? ["wrong", obstacles.length ? obstacles : ["This order cannot be placed."]]
      : isUnchecked
        ? ["unchecked", ["Complete, but not all is checked yet. ", ...sentence("See", linksWith("unchecked")), "heeler checks the rest when you run the command."]]
        : ["right", ["Complete. The values meet the block's conditions."]];
    const status = element("span", {}, ...words);
    if (part("status").textContent !== status.textContent) part("status").replaceChildren(status);
    part("status").dataset.verdict = verdict;
    showRemarks(part("remarks"), ofOrder);
    part("texts").hidden = isWrong;
    part("pending").hidden = !isWrong;
    part("command").textContent = isWrong ? "" : command(order);
    if (part("call")) part("call").textContent = isWrong ? "" : moduleCall(order);
  }

  function update() {
    const order = read();
    if (!order.outlook.refusal) applyChecks(order);
    boxOf("name").hidden = !order.needsName;
    boxOf("pool").hidden = !order.pool;
    showField(order.ofTenant, part("tenant"));
    showField(order.ofName, part("name"));
    for (const entry of order.entries.filter((own) => boxes.has(own.input.name))) {
      const [box, { control }] = [boxes.get(entry.input.name), editors.get(entry.input.name)];
      box.hidden = !entry.isAsked;
      box.classList.toggle("is-required", entry.isNeeded);
      control?.setAttribute("aria-required", entry.isNeeded);
      box.querySelector(".source").textContent = entry.isGiven ? "" : sourceOf(entry);
      if (entry.isNeeded && !entry.isGiven) box.closest("details")?.setAttribute("open", "");
      showField(entry.remarks, control);
    }
    showVerdict(order);
  }

  function listTenants() {
    part("tenants").replaceChildren(...places[part("place").value].tenants.map((tenant) => new Option(tenant.name)));
  }

  async function copy({ currentTarget: button }) {
    const source = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard.
      getSelection().selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  form.addEventListener("input", () => {
    update();
    save();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  part("place").addEventListener("input", listTenants);
  part("clear").addEventListener("click", () => {
    build();
    save();
    part("tenant").focus();
  });
  document.querySelectorAll("[data-copy]").forEach((button) => button.addEventListener("click", copy));
  part("pool").append(...pools.map((name) => new Option(name)));
  build(window.heelerMemory.recall("order"));
})();
