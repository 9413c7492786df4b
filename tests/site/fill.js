// Puts values into the order form as a user would, and reports what the form then says.
// A value that is null, or left out, leaves its field blank.
(tenant, values) => {
  const control = (label) => [...document.querySelectorAll("#order [aria-label]")].find((own) => own.ariaLabel === label);

  function type(field, text) {
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // False if the form does not offer the value.
  function put(label, shape, value, isInRow) {
    if (value === null || value === undefined) return true;
    const isEmpty = value === "" || (typeof value === "object" && !Object.keys(value).length);
    if (isEmpty && !isInRow) {
      const tick = [...document.querySelectorAll("#order .tick input")].find((own) => own.ariaLabel?.endsWith(`: ${label}`));
      tick?.click();
      return true;
    }
    if (shape.control === "object") {
      return shape.attributes.map((own) => put(`${label}, ${own.name}`, own.shape, value[own.name])).every(Boolean);
    }
    if (shape.item) {
      const isMap = shape.control === "map";
      const row = ([key, item], index) => {
        const name = `${label} ${isMap ? "value" : "item"} ${index + 1}`;
        if (!control(`Remove row ${index + 1} of ${label}`)) control(`Add an ${isMap ? "entry" : "item"} to ${label}`).click();
        if (isMap) type(control(`${label} key ${index + 1}`), key);
        return put(name, shape.item, item, true);
      };
      return Object.entries(value).map(row).every(Boolean);
    }
    const text = shape.control === "code" && typeof value !== "string" ? JSON.stringify(value) : String(value);
    const option = shape.choices ? [...control(label).options].find((own) => own.text === text) : { value: text };
    if (option) type(control(label), option.value);
    return Boolean(option);
  }

  const place = document.getElementById("order-place").value;
  document.getElementById("order-clear").click();
  type(document.getElementById("order-place"), place);
  type(document.getElementById("order-tenant"), tenant);
  const { inputs } = JSON.parse(document.querySelector("form[data-block]").dataset.block);
  const refused = inputs.filter(({ name, shape }) => shape && !put(name, shape, values[name])).map((own) => own.name);
  const remarks = (box, tone) => [...box.querySelectorAll(`.remarks .${tone}`)].map((own) => own.textContent);
  const field = (box) => [
    box.dataset.input,
    { wrong: remarks(box, "wrong"), unchecked: remarks(box, "unchecked"), is_needed: box.classList.contains("is-required") },
  ];
  return {
    place,
    verdict: document.getElementById("order-status").dataset.verdict,
    said: document.querySelector("#order .result").innerText,
    command: document.getElementById("order-command").textContent,
    fields: Object.fromEntries([...document.querySelectorAll("[data-input]:not([hidden])")].map(field)),
    not_offered: refused,
  };
}
