// Builds the controls for a value of some shape (see `shape.rs`), and reads them.
//
// An editor has an `element`, `isBlank()`, `save()` for what it holds, and `read(remarks)`. That
// gives `written`, which goes into the order, and `value`, which is what the block then sees.
window.heelerOrderFields = (() => {
  "use strict";
  const { setOf, fromJson } = window.heelerOrderJudge;
  const NUMBER = /^([+-]?)(?=\.?\d)0*(\d*)\.?(\d*)(e[+-]?\d{1,2})?$/i;
  const EXACT_DIGITS = 15;
  const MOST_DIGITS = 100;
  const UNREADABLE = { written: null, value: undefined };

  // Text that is written without quotes.
  class Code {
    constructor(text) {
      this.text = text;
    }
  }

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const isScalar = (shape) => ["text", "number", "bool"].includes(shape.control);
  const shown = (value) => (value === "" ? "(empty text)" : String(value));
  const hasItems = (json) => Object.keys(json ?? {}).length > 0;

  function readText(typed, remarks) {
    if (!typed.isWellFormed() || /[\0-\x08\x0b-\x1f\x7f]/.test(typed)) {
      remarks.wrong("It holds a control character, which a terminal would not take. Type it again.");
      return UNREADABLE;
    }
    const text = typed.normalize("NFC");
    if (text !== typed) remarks.note("Terraform stores letters and their accents in composed form, so the order does too.");
    const blank = text.includes("\n") ? "line break" : "space";
    if (!text.trim().includes("\n") && text !== text.trim()) remarks.note(`The ${blank} at its start or end becomes part of the text.`);
    if (/^\s*(".*"|\[\s*("[^]*)?\])\s*$/.test(text)) remarks.note("The quotes or brackets become part of the text. Leave them out unless you mean that.");
    return { written: text, value: text };
  }

  function readNumber(typed, remarks) {
    const [, sign, whole, fraction, exponent = ""] = NUMBER.exec(typed.trim()) ?? [];
    if (sign === undefined || typed.length > MOST_DIGITS) {
      remarks.wrong("Write a number in digits, with a point before any decimals and no other separator, as in 1250.50.");
      return UNREADABLE;
    }
    const text = `${sign === "-" ? "-" : ""}${whole || 0}${fraction && `.${fraction}`}${exponent}`;
    if (/^\d{1,3}\.\d{3}$/.test(text) && whole) remarks.note(`The point starts the decimals. For thousands, write ${whole}${fraction}.`);
    const isExact = (whole + fraction).length <= EXACT_DIGITS && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
    return { written: new Code(text), value: isExact ? Number(text) : undefined };
  }

  // heeler reads this text itself, so the page knows nothing of its value.
  function readCode(typed, remarks, { takes_text }) {
    if (readText(typed, { ...remarks, note() {} }) === UNREADABLE) return UNREADABLE;
    const isWrittenOut = /^\s*([[{]|null\s*$)/.test(typed);
    if (isWrittenOut || !takes_text) remarks.unchecked("heeler reads this HCL or JSON when you run the command.");
    const isBare = isWrittenOut || !takes_text || /^(true|false|-?(0|[1-9]\d*)(\.\d*[1-9])?)$/.test(typed);
    return { written: isBare ? new Code(typed) : typed, value: undefined };
  }

  function scalar(shape, label, saved) {
    const { choices, control: kind } = shape;
    const hint = isScalar(shape) && (shape.default ?? "") !== "" ? String(shape.default) : "";
    let control;
    if (choices) {
      const options = choices.map((choice, index) => new Option(shown(choice), index));
      control = element("select", {}, new Option(hint ? `${hint} (default)` : "Choose", ""), ...options);
    } else {
      // A number's own control reads commas by the browser's language, and turns with the wheel.
      control = element(kind === "number" ? "input" : "textarea", { placeholder: hint, spellcheck: false });
      control.setAttribute("autocapitalize", "none");
    }
    control.setAttribute("aria-label", label);
    control.value = saved ?? "";
    if (control instanceof HTMLTextAreaElement) {
      const fit = () => (control.rows = Math.min(12, Math.max(kind === "code" ? 2 : 1, control.value.split("\n").length)));
      control.addEventListener("input", fit);
      fit();
    }

    function read(remarks) {
      const own = remarks.about(control, label);
      if (!control.value && (kind !== "text" || choices)) {
        own.wrong("It needs a value.");
        return UNREADABLE;
      }
      if (!choices) return { text: readText, number: readNumber, code: readCode }[kind](control.value, own, shape);
      const value = choices[control.value];
      return { written: typeof value === "number" ? new Code(String(value)) : value, value };
    }

    return { element: control, control, read, isBlank: () => !control.value, save: () => control.value };
  }

  function collection(shape, label, saved) {
    const isMap = shape.control === "map";
    const list = element("div", { className: "rows" });
    const add = element("button", { type: "button", textContent: isMap ? "Add an entry" : "Add an item" });
    add.setAttribute("aria-label", `${add.textContent} to ${label}`);
    let rows = [];
    let made = 0;

    function addRow([savedKey, savedItem] = []) {
      made += 1;
      const key = isMap ? scalar({ control: "text" }, `${label} key ${made}`, savedKey) : null;
      const item = bare(shape.item, `${label} ${isMap ? "value" : "item"} ${made}`, savedItem);
      const remove = element("button", { type: "button", className: "remove", textContent: "×" });
      remove.setAttribute("aria-label", `Remove row ${made} of ${label}`);
      if (key) key.control.placeholder = "key";
      if (key && item.control) item.control.placeholder = "value";
      const parts = [key?.element ?? [], item.element, remove].flat();
      const row = { key, item, element: element("div", { className: isScalar(shape.item) ? "row" : "row tall" }, ...parts) };
      remove.addEventListener("click", () => {
        rows = rows.filter((own) => own !== row);
        row.element.remove();
        add.focus();
        add.dispatchEvent(new Event("input", { bubbles: true }));
      });
      rows.push(row);
      list.append(row.element);
      return row;
    }

    add.addEventListener("click", () => addRow().element.querySelector("textarea, input, select, button").focus());
    (saved ?? (isScalar(shape.item) ? [[]] : [])).forEach((row) => addRow(row));
    const filled = () => rows.filter(({ key, item }) => !item.isBlank() || (key && !key.isBlank()));

    function readMap(remarks) {
      const [written, value] = [new Map(), new Map()];
      for (const { key, item } of filled()) {
        const [name, own] = [key.read(remarks).written, item.read(remarks)];
        const flaw = key.isBlank() ? "It needs a key." : written.has(name) && "Another row has this key.";
        if (flaw) remarks.about(key.control, key.control.getAttribute("aria-label")).wrong(flaw);
        written.set(name, own.written);
        value.set(name, own.value);
      }
      return { written, value };
    }

    function readList(remarks) {
      const items = filled().map(({ item }) => item.read(remarks));
      const values = items.map((own) => own.value);
      return { written: items.map((own) => own.written), value: shape.is_set ? setOf(values) : values };
    }

    return {
      element: element("div", { className: "collection" }, list, add),
      read: isMap ? readMap : readList,
      isBlank: () => !filled().length,
      save: () => rows.map(({ key, item }) => [key?.save(), item.save()]),
    };
  }

  function object(shape, label, saved) {
    const parts = shape.attributes.map((attribute, index) => {
      const path = `${label}, ${attribute.name}`;
      return { ...attribute, path, editor: editor(attribute.shape, path, saved?.[index]) };
    });
    const row = ({ name, is_required, editor: own }) => {
      const caption = element("span", { className: is_required ? "name is-required" : "name" }, element("code", { textContent: name }));
      caption.addEventListener("click", () => own.control?.focus());
      return element("div", { className: "attribute" }, caption, own.element);
    };

    function read(remarks) {
      const [written, value] = [new Map(), new Map()];
      for (const { name, path, is_required, shape: inner, editor: own } of parts) {
        if (own.isBlank()) {
          if (is_required) remarks.about(own.control, path).wrong("It needs a value.");
          value.set(name, fromJson(inner.default));
        } else {
          const given = own.read(remarks);
          written.set(name, given.written);
          value.set(name, given.value);
        }
      }
      return { written, value };
    }

    return {
      element: element("div", { className: "attributes" }, ...parts.map(row)),
      read,
      isBlank: () => parts.every((own) => own.editor.isBlank()),
      save: () => parts.map((own) => own.editor.save()),
    };
  }

  // Read when it is blank, it gives the empty value of its shape.
  function bare(shape, label, saved) {
    return ({ list: collection, map: collection, object }[shape.control] ?? scalar)(shape, label, saved);
  }

  // The words for giving the empty value, where that is not the same as leaving it out.
  function emptiness({ control, choices, attributes, default: preset }) {
    if (control === "text") return !choices && preset && "Set it to empty text";
    if (control === "object") return !preset && attributes.every((own) => !own.is_required) && "Set it, with the default of each part";
    return (control === "list" || control === "map") && (!preset || hasItems(preset)) && `Set it to an empty ${control}`;
  }

  // Blank means left out.
  function editor(shape, label, saved) {
    const inner = bare(shape, label, saved?.held);
    const words = emptiness(shape);
    const tick = element("input", { type: "checkbox", checked: Boolean(words && saved?.isEmpty) });
    tick.setAttribute("aria-label", `${words}: ${label}`);
    const offer = element("label", { className: "tick help" }, tick, words);
    const whole = element("div", { className: "editor" }, inner.element, ...(words ? [offer] : []));
    if (["list", "map"].includes(shape.control) && hasItems(shape.default)) {
      whole.append(element("p", { className: "help" }, "Rows replace the default, ", element("code", { textContent: JSON.stringify(shape.default) })));
    }
    const showOffer = () => (offer.hidden = !inner.isBlank());
    whole.addEventListener("input", showOffer);
    showOffer();
    return {
      ...inner,
      element: whole,
      isBlank: () => inner.isBlank() && !tick.checked,
      save: () => ({ held: inner.save(), isEmpty: tick.checked }),
    };
  }

  return { editor, element, Code };
})();
