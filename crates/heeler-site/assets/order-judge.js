// Tests values against the constraints that heeler derived from a block (see `constraint.rs`).
//
// A value is a string, a number, a boolean, null, an array or a Map. Wherever the page cannot be
// sure of the engine's answer, a value or a verdict is `undefined`.
window.heelerOrderJudge = (() => {
  "use strict";

  // What the engine would stop at, such as an attribute of null.
  const MISSING = Symbol("missing");
  const MOST_STEPS = 2_000_000;

  // A length of which only the bounds are certain.
  class Between {
    constructor(low, high) {
      Object.assign(this, { low, high });
    }
  }

  const isText = (value) => typeof value === "string";
  const isCollection = (value) => Array.isArray(value) || value instanceof Map;
  const isAscii = (text) => /^[\0-\x7f]*$/.test(text);
  const not = (verdict) => (verdict === undefined ? undefined : !verdict);
  const all = (verdicts) => (verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true);
  const any = (verdicts) => not(all(verdicts.map(not)));
  const boundsOf = (value) => (value instanceof Between ? value : typeof value === "number" ? new Between(value, value) : undefined);

  function fromJson(json) {
    if (Array.isArray(json)) return json.map(fromJson);
    if (json === null || typeof json !== "object") return json;
    return new Map(Object.entries(json).map(([key, own]) => [key, fromJson(own)]));
  }

  // The engine counts graphemes. Below U+0300 nothing combines, and a browser's tables for the rest may be of another age.
  function lengthOf(text) {
    const codes = [...text].map((own) => own.codePointAt(0));
    const isPlain = (code) => code < 0x300 && code !== 13;
    const breaks = codes.filter((code, at) => at === 0 || (isPlain(code) && isPlain(codes[at - 1]))).length;
    return breaks === codes.length ? breaks : new Between(breaks, codes.length);
  }

  // The engine orders text by its code points, and JavaScript by halves of them.
  function sorted(items) {
    const digits = (character) => character.codePointAt(0).toString(16).padStart(6, "0");
    const rank = (own) => (isText(own) ? [...own].map(digits).join("") : own);
    return items.toSorted((one, other) => (rank(one) < rank(other) ? -1 : 1));
  }

  function distinct(items) {
    const isComparable = (own) => own !== undefined && !isCollection(own) && !(own instanceof Between);
    if (items.length < 2) return items;
    return items.every(isComparable) ? [...new Set(items)] : undefined;
  }

  function setOf(items) {
    const members = distinct(items);
    return members && sorted(members);
  }

  const entriesOf = (collection) =>
    collection instanceof Map ? sorted([...collection.keys()]).map((key) => [key, collection.get(key)]) : collection.map((item) => [undefined, item]);
  const within = (scope, [key, item]) => ({ ...scope, loops: [...scope.loops, { key, item }] });

  const ofText = (view) => (value, step) => (isText(value) ? view(value, step) : undefined);
  const ofList = (view) => (value) => (Array.isArray(value) ? view(value) : undefined);
  const ofMap = (view) => (value) => (value instanceof Map ? view(value, sorted([...value.keys()])) : undefined);

  const VIEWS = {
    at(value, step, scope) {
      const key = view(step.key, scope);
      if (value instanceof Map && isText(key)) return value.has(key) ? value.get(key) : MISSING;
      if (Array.isArray(value) && Number.isInteger(key)) return key in value ? value[key] : MISSING;
      return undefined;
    },
    each(value, step, scope) {
      if (!isCollection(value)) return undefined;
      const scopes = entriesOf(value).map((entry) => within(scope, entry));
      const verdicts = scopes.map((own) => judge(step.filter, own));
      if (verdicts.includes(undefined)) return undefined;
      const items = scopes.filter((_, at) => verdicts[at]).map((own) => view(step.item, own));
      return items.includes(MISSING) ? MISSING : items.includes(undefined) ? undefined : items;
    },
    keys: ofMap((_, keys) => keys),
    values: ofMap((map, keys) => keys.map((key) => map.get(key))),
    length: (value) => (isText(value) ? lengthOf(value) : value instanceof Map ? value.size : ofList((own) => own.length)(value)),
    distinct: ofList(distinct),
    compact: ofList((items) => (items.every((own) => own === null || isText(own)) ? items.filter(Boolean) : undefined)),
    trim: ofText((text) => text.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, "")),
    lower: ofText((text) => (isAscii(text) ? text.toLowerCase() : undefined)),
    upper: ofText((text) => (isAscii(text) ? text.toUpperCase() : undefined)),
    number: (value) => (typeof value === "number" || (isText(value) && /^\d{1,15}$/.test(value)) ? Number(value) : undefined),
    join: (value, step) => (Array.isArray(value) && value.every(isText) ? value.join(step.separator) : undefined),
    split: ofText((text, step) => text.split(step.separator)),
  };

  function view(subject, scope) {
    let value;
    if ("constant" in subject) value = fromJson(subject.constant);
    else if ("input" in subject) value = scope.inputs.get(subject.input);
    else value = "item" in subject ? scope.loops[subject.item].item : scope.loops[subject.key].key;
    for (const step of subject.steps ?? []) {
      if (step.is === "otherwise") value = value === MISSING ? fromJson(step.value) : value;
      else if (value === null) value = step.is === "number" ? null : MISSING;
      else if (value !== undefined && value !== MISSING) value = VIEWS[step.is](value, step, scope);
    }
    return value;
  }

  // Follows all ways through the pattern at once, so no text makes it backtrack.
  function matches(pattern, text) {
    const codes = [...text].map((own) => own.codePointAt(0));
    const isWord = (code) => code !== undefined && /\w/.test(String.fromCodePoint(code));
    const PLACES = {
      start: (at) => at === 0,
      end: (at) => at === codes.length,
      line_start: (at) => at === 0 || codes[at - 1] === 10,
      line_end: (at) => at === codes.length || codes[at] === 10,
      word_edge: (at) => isWord(codes[at - 1]) !== isWord(codes[at]),
    };
    const isIn = (bounds, code) => bounds.some((first, at) => at % 2 === 0 && first <= code && code <= bounds[at + 1]);
    let steps = 0;

    function repeat({ part, min, max }, starts) {
      let front = starts;
      for (let count = 0; count < min && front.length; count += 1) front = ends(part, front);
      const reached = new Set(front);
      for (let count = min; count < (max ?? Infinity) && front.length; count += 1) {
        front = ends(part, front).filter((at) => !reached.has(at));
        front.forEach((at) => reached.add(at));
      }
      return [...reached];
    }

    // Where a match of `node` can end, if it starts at one of `starts`.
    function ends(node, starts) {
      steps += starts.length + 1;
      if (!starts.length || steps > MOST_STEPS) return [];
      if (node.is === "class") return starts.filter((at) => isIn(node.bounds, codes[at])).map((at) => at + 1);
      if (node.is === "sequence") return node.parts.reduce((front, part) => ends(part, front), starts);
      if (node.is === "choice") return [...new Set(node.parts.flatMap((part) => ends(part, starts)))];
      return node.is === "repeat" ? repeat(node, starts) : starts.filter(PLACES[node.is]);
    }

    const found = ends(pattern, [...codes.keys(), codes.length]);
    return steps > MOST_STEPS ? undefined : found.length > 0;
  }

  // The engine reads leading zeros as decimal. IPv6 is left to heeler.
  function network(text, { is_only_v4, is_exact }) {
    if (text.includes(":")) return is_only_v4 ? false : undefined;
    const parts = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number);
    const prefix = parts?.pop();
    if (!parts || prefix > 32 || parts.some((octet) => octet > 255)) return MISSING;
    const address = parts.reduce((sum, octet) => sum * 256 + octet);
    return !is_exact || (address % 2 ** (32 - prefix) === 0 && text === `${parts.join(".")}/${prefix}`);
  }

  function equal(one, other) {
    if (other === undefined || other === MISSING) return other;
    const [left, right] = [one, other].map(boundsOf);
    if (left && right) return left.high < right.low || right.high < left.low ? false : one === other || undefined;
    return isCollection(one) && isCollection(other) ? undefined : one === other;
  }

  const TESTS = {
    true: (value) => (typeof value === "boolean" ? value : undefined),
    one_of: (value, { values }) => any(values.map((own) => equal(value, own))),
    equal: (value, { to }, scope) => equal(value, view(to, scope)),
    below(value, { bound, is_strict }, scope) {
      const limit = view(bound, scope);
      if (limit === null || limit === MISSING) return MISSING;
      const [low, high] = [value, limit].map(boundsOf);
      const holds = (one, other) => (is_strict ? one < other : one <= other);
      if (!low || !high) return undefined;
      return holds(low.high, high.low) || (holds(low.low, high.high) ? undefined : false);
    },
    whole: (value) => (typeof value === "number" ? Number.isInteger(value) : undefined),
    remainder(value, { divisor, remainder }) {
      if (typeof value !== "number") return undefined;
      return Number.isInteger(value) && value % divisor === remainder;
    },
    matches: ofText((text, { pattern }) => matches(pattern, text)),
    network: ofText(network),
    every(value, { item }, scope) {
      return isCollection(value) ? all(entriesOf(value).map((entry) => judge(item, within(scope, entry)))) : undefined;
    },
  };

  function judge(constraint, scope) {
    const { is, parts, subject, test } = constraint;
    if (is === "all" || is === "any") return (is === "all" ? all : any)(parts.map((part) => judge(part, scope)));
    if (is === "not") return not(judge(constraint.part, scope));
    const value = is === "test" ? view(subject, scope) : undefined;
    if (value === undefined) return undefined;
    const isUnfit = value === MISSING || (value === null && test.is !== "equal");
    const verdict = isUnfit ? MISSING : TESTS[test.is](value, test, scope);
    if (verdict !== MISSING) return verdict;
    return constraint.is_guarded ? false : undefined;
  }

  // `inputs` is a Map of the values by name.
  return {
    judge: (constraint, inputs) => judge(constraint, { inputs, loops: [] }),
    view: (subject, inputs) => view(subject, { inputs, loops: [] }),
    setOf,
    fromJson,
  };
})();
