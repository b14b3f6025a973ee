// The model is a tree of plain values, walked here as models/core/equations walks it.
"use strict";
const model = JSON.parse(document.getElementById("model").dataset.model);
const fields = new Map(model.fields.map((field) => [field.name, field]));
const fills = new Map(Object.entries(model.if_blank));
const OPERATIONS = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b,
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
  "==": (a, b) => a === b, "!=": (a, b) => a !== b,
  power: Math.pow, log: Math.log, log2: Math.log2, log10: Math.log10, exp: Math.exp,
  sqrt: Math.sqrt, abs: Math.abs, min: Math.min, max: Math.max,
  rcs(x, low, mid, high) {
    const [first, second, third] = [low, mid, high].map((knot) => Math.max(x - knot, 0) ** 3);
    return (first - (second * (high - low) - third * (mid - low)) / (high - mid)) / (high - low) ** 2;
  },
};

function evaluate([kind, value, signs, operands], values) {
  if (kind === "number") return value;
  if (kind === "name") {
    const { numbers } = fields.get(value);
    return signs.length || !numbers.length ? values.get(value) : numbers[values.get(value)];
  }
  const given = operands.map((operand) => evaluate(operand, values));
  let result;
  if (kind === "sum" || kind === "product") {
    result = given.reduce((all, one, at) => OPERATIONS[signs[at]](all, one), +(kind === "product"));
  } else if (kind === "compare") {
    result = +signs.every((sign, at) => OPERATIONS[sign](given[at], given[at + 1]));
  } else {
    result = OPERATIONS[kind](...given);
  }
  return [...given, result].every(Number.isFinite) ? result : NaN;
}

function riskAt(total) {
  if (model.kind === "logistic") return 1 / (1 + Math.exp(-total));
  return -Math.expm1(Math.log(model.baseline_survival) * Math.exp(Math.min(total, 50)));
}

// The risk, then the ends of its interval if the model has one.
function predict(total, values) {
  if (model.bands) {
    return model.bands.find(([low, high]) => total + 1e-9 >= low && total - 1e-9 <= high)?.slice(2);
  }
  if (!model.covariance) return [riskAt(total)];
  const design = [1, ...model.terms.map((term) => evaluate(term, values))];
  const dot = (row) => row.reduce((sum, cell, at) => sum + cell * design[at], 0);
  const reach = model.z * Math.sqrt(Math.max(dot(model.covariance.map(dot)), 0));
  return [total, total - reach, total + reach].map(riskAt);
}

function percent(risk) {
  const exact = risk * 100;
  // A half goes to the even number, as on the dashboard.
  const count = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  return `${count < 1 ? "<1" : count > 99 ? ">99" : count}%`;
}

function read(field, text) {
  if (field.levels.length) return Number(text);
  const plain = /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text);
  const value = plain ? Number(text.replace(",", ".")) : NaN;
  const [low, high] = field.range;
  return value >= low && value <= high && (!field.whole || Number.isInteger(value)) ? value : NaN;
}

function answer() {
  const values = new Map(), missing = [], notes = [];
  for (const field of model.fields) {
    const text = field.control.value.trim().replace("−", "-");
    if (!text) continue;
    values.set(field.name, read(field, text));
    if (Number.isNaN(values.get(field.name))) {
      const kind = field.whole ? "a whole number" : "a number";
      return { note: `No result. ${field.title} must be ${kind} from ${field.range.join(" to ")}.` };
    }
  }
  for (const [name, reason, unless, least, most, below] of model.criteria) {
    const value = values.get(name);
    if (!values.has(unless) && (value < least || value > most || value >= below)) {
      return { note: `No result. ${fields.get(name).title}: ${reason}.` };
    }
  }
  const empty = !values.size;
  for (const field of model.fields.filter(({ name, used }) => used && !values.has(name))) {
    const fill = fills.get(field.name);
    if (fill === undefined) missing.push(field.title);
    else notes.push(`${field.title} was not given, and is taken as ${field.levels[fill] ?? fill}.`);
    values.set(field.name, fill);
  }
  if (empty || missing.length) return { note: `Enter ${missing.join("; ") || "a finding"} to see a result.` };
  const total = evaluate(model.tree, values);
  const risks = Number.isNaN(total) ? undefined : predict(total, values);
  if (!risks) return { note: `No result: ${Number.isNaN(total) ? model.words.value : model.words.total}.` };
  if (model.bands) notes.unshift(`Total points: ${Number(total.toFixed(9))}.`);
  return { risks, note: notes.join(" ") };
}

function show() {
  const { risks = [], note } = answer();
  const [risk = "", low, high] = risks.map(percent);
  const shown = document.getElementById("risk");
  shown.textContent = risk;
  shown.dataset.risks = JSON.stringify(risks);
  document.getElementById("interval").textContent = low ? `95% interval ${low} to ${high}` : risk && model.words.interval;
  document.getElementById("note").textContent = note;
}

const form = document.querySelector("form");
for (const field of model.fields) {
  const label = form.appendChild(document.createElement("label"));
  label.append(field.title + (field.used ? "" : ", for eligibility"));
  field.control = label.appendChild(document.createElement(field.levels.length ? "select" : "input"));
  if (field.levels.length) {
    field.control.append(new Option("Unknown", ""), ...field.levels.map((text, code) => new Option(text, code)));
  } else {
    field.control.placeholder = field.range.join(" to ");
    if (field.range[0] >= 0) field.control.inputMode = "decimal";
  }
  label.appendChild(document.createElement("small")).textContent = field.help;
}
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
show();
