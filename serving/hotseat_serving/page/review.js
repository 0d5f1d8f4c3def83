const POLL_MS = 250;
const DRAG_FROM_PX = 6;
const GESTURES = {
  click: { verb: "click" },
  double: { verb: "click", count: 2 },
  right: { verb: "click", button: "right" },
  hover: { verb: "hover" },
  scrollDown: { verb: "scroll", notches: 3 },
  scrollUp: { verb: "scroll", notches: -3 },
};

const $ = (id) => document.getElementById(id);
const answered = new Set();
let shown = null;
let press = null;
let pollFailed = false;

function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
}

async function call(path, body) {
  const reply = await fetch(`api${path}`, {
    method: body ? "POST" : "GET",
    headers: {
      Authorization: `Bearer ${localStorage.getItem("token")}`,
      "Content-Type": "application/json",
    },
    body: body && JSON.stringify(body),
  }).catch(() => null);
  if (!reply?.headers.has("X-Hotseat")) throw new Error("The cluster does not answer.");
  if (!reply.ok) throw new Error((await reply.json()).detail);
  return reply;
}

function describe(action) {
  const { verb, count, button, modifiers, element, key, text, point } = action;
  const manner = [...modifiers, count > 1 && `${count}x`, button !== "left" && button];
  const object = element || key || text;
  const target = object ? `“${object}”` : point && "the marked place";
  return [...manner, verb, target].filter(Boolean).join(" ");
}

function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function line([x1, y1], [x2, y2]) {
  return shape("line", { x1, y1, x2, y2 });
}

function drawProposal() {
  const marks = shown.proposal.candidates.flatMap(({ action }, rank) => {
    if (!action?.box) return [];
    const [left, top, right, bottom] = action.box;
    const size = { width: right - left + 8, height: bottom - top + 8 };
    const box = shape("rect", { x: left - 4, y: top - 4, ...size, class: rank ? "other" : "" });
    if (rank || !action.offset) return [box];
    return [box, line(action.point, action.point.map((value, axis) => value + action.offset[axis]))];
  });
  $("marks").replaceChildren(...marks);
}

async function show(review) {
  if (review) {
    const image = await (await call(`/frames/${review.situation.frame}`)).blob();
    shown = press = null; // a click must never land on one frame and answer another
    URL.revokeObjectURL($("frame").src);
    $("frame").src = URL.createObjectURL(image);
    await $("frame").decode();
    $("marks").setAttribute("viewBox", `0 0 ${$("frame").naturalWidth} ${$("frame").naturalHeight}`);

    const { situation, proposal, reason } = review;
    const [{ action, confidence }] = proposal.candidates;
    const steps = situation.recent.map((step) => describe(step.action));
    $("goal").textContent = situation.text;
    $("history").textContent = steps.length ? `So far: ${steps.join(", ")}` : "This is the first step.";
    $("reason").textContent = `${reason} It is ${Math.floor(confidence * 100)}% sure of this:`;
    $("approve").hidden = !action;
    $("approve").textContent = action ? `Approve: ${describe(action)}` : "";
    for (const form of document.forms) form.reset();
    $("gesture").value = "click";
  }
  shown = review;
  if (review) drawProposal();
  $("review").hidden = !review;
  $("idle").hidden = Boolean(review);
  document.title = review ? "● Hotseat is asking" : "Hotseat";
}

async function answer(action) {
  const review = shown;
  if (!review || answered.has(review.id)) return;
  answered.add(review.id);
  try {
    await call(`/reviews/${review.id}/answer`, { action });
    $("notice").textContent = "";
  } catch (error) {
    answered.delete(review.id);
    $("notice").textContent = error.message;
  }
}

function gamePixel(event) {
  const { naturalWidth, naturalHeight } = $("frame");
  const { left, top, width, height } = $("frame").getBoundingClientRect();
  const within = (fraction, size) => Math.min(size - 1, Math.max(0, Math.floor(fraction * size)));
  return [
    within((event.clientX - left) / width, naturalWidth),
    within((event.clientY - top) / height, naturalHeight),
  ];
}

function isDrag(event) {
  return Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= DRAG_FROM_PX;
}

function pointedAction(release) {
  const point = gamePixel(press);
  const held = { ctrl: press.ctrlKey, alt: press.altKey, shift: press.shiftKey };
  const modifiers = Object.keys(held).filter((name) => held[name]);
  const button = ["left", "middle", "right"][press.button];
  if (!isDrag(release)) return { point, modifiers, button, ...GESTURES[$("gesture").value] };
  const offset = gamePixel(release).map((value, axis) => value - point[axis]);
  return { verb: "drag", point, offset, modifiers, button };
}

$("screen").oncontextmenu = (event) => event.preventDefault();
$("screen").onpointercancel = () => (press = null);
$("screen").onpointerdown = (event) => {
  press = shown && event.isPrimary && event.button <= 2 ? event : null;
  $("screen").setPointerCapture(event.pointerId);
};
$("screen").onpointermove = (event) => {
  if (press && isDrag(event)) $("marks").replaceChildren(line(gamePixel(press), gamePixel(event)));
};
$("screen").onpointerup = (event) => {
  if (press) answer(pointedAction(event));
  press = null;
};
$("approve").onclick = () => answer(null);
$("done").onclick = () => answer({ verb: "done" });
$("wait").onclick = () => answer({ verb: "wait" });
for (const [field, verb] of [["key", "key"], ["text", "type"]]) {
  $(`${field}-form`).onsubmit = (event) => {
    event.preventDefault();
    answer({ verb, [field]: $(field).value });
  };
}

async function poll() {
  takeTokenFromLink();
  try {
    const waiting = await (await call("/reviews")).json();
    const next = waiting.find((review) => !answered.has(review.id)) ?? null;
    if (next?.id !== shown?.id) await show(next);
    if (pollFailed) $("notice").textContent = "";
    pollFailed = false;
  } catch (error) {
    pollFailed = true;
    $("notice").textContent = error.message;
    await show(null);
    $("idle").hidden = true;
  }
  setTimeout(poll, POLL_MS);
}

poll();
